package align

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	_ "gonum.org/v1/plot/vg/vgimg" // adds png
	_ "gonum.org/v1/plot/vg/vgsvg" // adds svg
)

// PictureFormats are those that Draw writes.
var PictureFormats = []string{"svg", "png"}

// Sizes in points. The margin has room for a title or for the words.
const (
	cellSize   = 14
	marginSize = 110
	leastWidth = 420
)

// Draw writes maps as heat maps, one below the other, in one of the PictureFormats.
func Draw(w io.Writer, maps []Map, format string) error {
	width, height := vg.Length(leastWidth), vg.Length(0)
	for _, m := range maps {
		width, height = max(width, extent(m.Columns)), height+extent(m.Rows)
	}
	canvas, err := draw.NewFormattedCanvas(width, height, format)
	if err != nil {
		return err
	}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	for _, m := range maps {
		panel := whole
		panel.Min.Y, panel.Max.X, panel.Max.Y = height-extent(m.Rows), max(extent(m.Columns), leastWidth), height
		m.plot().Draw(draw.Crop(panel, cellSize/2, -cellSize/2, cellSize/2, -cellSize/2))
		height = panel.Min.Y
	}
	_, err = canvas.WriteTo(w)
	return err
}

func extent(words []string) vg.Length { return vg.Length(marginSize + cellSize*len(words)) }

func (m Map) plot() *plot.Plot {
	heat := plotter.NewHeatMap(cells{m}, blues{})
	heat.Min, heat.Max = 0, max(heat.Max, math.SmallestNonzeroFloat32)
	p := plot.New()
	p.Title.Text = fmt.Sprintf("The %s attends to the %s (darkest: %.2f)", m.From, m.To, heat.Max)
	p.Add(heat)
	upwards := slices.Clone(m.Rows)
	slices.Reverse(upwards)
	p.NominalX(m.Columns...)
	p.NominalY(upwards...)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -0.5, float64(len(m.Columns))-0.5, -0.5, float64(len(m.Rows))-0.5
	p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, plottext.XRight, plottext.YCenter
	return p
}

// cells presents a map to the plotter, whose rows run upwards.
type cells struct{ Map }

func (c cells) Dims() (columns, rows int) { return len(c.Columns), len(c.Rows) }
func (c cells) Z(column, row int) float64 { return c.Weights[len(c.Rows)-1-row][column] }
func (cells) X(column int) float64        { return float64(column) }
func (cells) Y(row int) float64           { return float64(row) }

// blues runs from white to dark blue.
type blues struct{}

func (blues) Colors() (shades []color.Color) {
	for step := range uint8(32) {
		shades = append(shades, color.RGBA{R: 255 - 8*step, G: 255 - 6*step, B: 255 - 4*step, A: 255})
	}
	return shades
}
