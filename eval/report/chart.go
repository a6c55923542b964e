package report

import (
	"fmt"
	"math"
	"strconv"
)

// Chart is a horizontal bar chart: a group of bars for each category, and in
// each group a bar for each series. The axis starts at zero.
type Chart struct {
	Title      string
	Categories []string // none for a chart of one group, whose bars are named after their series
	Series     []Series
	Max        float64 // the end of the axis; 0 fits it to the values
}

// Series is one system's bars. Its position among the series gives its colour.
type Series struct {
	Name   string
	Values []Value // one for each category; NaN leaves a bar out
}

// Value is a bar's length. When High is above Low, a whisker shows that interval.
type Value struct {
	Value, Low, High float64
}

// The chart's geometry, in SVG units.
const (
	chartWidth  = 520.0
	plotLeft    = 150.0
	plotWidth   = 325.0
	barHeight   = 14.0
	barPitch    = 18.0
	groupGap    = 10.0
	axisHeight  = 20.0
	labelLength = 20 // characters that fit left of the plot
	colours     = 8  // the classes s0 to s7 of page.css
)

// drawing is a chart with every position worked out, for the template.
type drawing struct {
	Title                     string
	Width, Height, PlotHeight float64
	Left, BarHeight           float64
	Legend                    []legendEntry
	Ticks, Labels             []label
	Bars                      []bar
}

type legendEntry struct {
	Name   string
	Colour int
}

type label struct {
	Text, Full string
	At         float64
}

type bar struct {
	Colour            int
	Top, Middle       float64
	Length, Low, High float64
	Whisker           bool
	Figure, Tooltip   string
	FigureAt          float64
}

func layOut(c Chart) drawing {
	d := drawing{Title: c.Title, Width: chartWidth, Left: plotLeft, BarHeight: barHeight}
	step, end := c.axis()
	for i := 0.0; i*step <= end*(1+1e-9); i++ {
		d.Ticks = append(d.Ticks, label{Text: strconv.FormatFloat(i*step, 'g', 4, 64), At: plotLeft + scaled(i*step, end)})
	}
	top := groupGap / 2
	for group := range max(len(c.Categories), 1) {
		if len(c.Categories) > 0 {
			d.addLabel(c.Categories[group], top+barPitch*float64(len(c.Series)-1)/2)
		}
		for i, s := range c.Series {
			if len(c.Categories) == 0 {
				d.addLabel(s.Name, top)
			}
			if group < len(s.Values) && !math.IsNaN(s.Values[group].Value) {
				d.Bars = append(d.Bars, newBar(s.Name, s.Values[group], i%colours, top, end))
			}
			top += barPitch
		}
		top += groupGap
	}
	d.PlotHeight = top - groupGap
	d.Height = d.PlotHeight + axisHeight
	if len(c.Categories) > 0 && len(c.Series) > 1 {
		for i, s := range c.Series {
			d.Legend = append(d.Legend, legendEntry{Name: s.Name, Colour: i % colours})
		}
	}
	return d
}

// addLabel names the bar or group at top, shortening in the middle a name that would not fit.
func (d *drawing) addLabel(name string, top float64) {
	short := name
	if runes := []rune(name); len(runes) > labelLength {
		short = string(runes[:labelLength/2-1]) + "…" + string(runes[len(runes)-labelLength/2:])
	}
	d.Labels = append(d.Labels, label{Text: short, Full: name, At: top + barHeight/2})
}

func newBar(name string, v Value, colour int, top, end float64) bar {
	b := bar{Colour: colour, Top: top, Middle: top + barHeight/2, Length: scaled(v.Value, end)}
	b.Figure = strconv.FormatFloat(v.Value, 'f', 1, 64)
	b.Tooltip = fmt.Sprintf("%s: %.2f", name, v.Value)
	if v.High > v.Low {
		b.Whisker, b.Low, b.High = true, plotLeft+scaled(v.Low, end), plotLeft+scaled(v.High, end)
		b.Tooltip += fmt.Sprintf(" (%.2f to %.2f)", v.Low, v.High)
	}
	b.FigureAt = max(plotLeft+b.Length, b.High) + 5
	return b
}

// scaled is the distance of a value from the axis's start, to a tenth of a unit.
func scaled(value, end float64) float64 {
	return math.Round(min(max(value/end, 0), 1)*plotWidth*10) / 10
}

// axis picks a round distance between ticks, and the axis's end.
func (c Chart) axis() (step, end float64) {
	largest := c.Max
	if largest <= 0 {
		largest = 1
		for _, s := range c.Series {
			for _, v := range s.Values {
				if top := max(v.Value, v.High); top > largest && !math.IsInf(top, 0) {
					largest = top
				}
			}
		}
	}
	const mostTicks = 6
	unit := math.Pow(10, math.Floor(math.Log10(largest/mostTicks)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step = multiple * unit; step*mostTicks >= largest {
			break
		}
	}
	if c.Max > 0 {
		return step, c.Max
	}
	return step, math.Ceil(largest/step) * step
}
