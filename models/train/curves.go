package train

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"docmt/internal/atomicfile"
)

const (
	panelWidth, panelHeight = 9 * vg.Inch, 3 * vg.Inch
	// curvePoints is the most points in the curve of the training loss.
	curvePoints = 200
)

// curves holds a log's values by step.
type curves struct {
	training plotter.XYs
	metrics  map[string]plotter.XYs
}

// drawCurves draws a log as a PNG image: the losses in one panel, and each other metric in its own.
func drawCurves(logPath, imagePath string) error {
	c, err := readCurves(logPath)
	if err != nil {
		return err
	}
	panels, err := c.panels()
	if err != nil {
		return err
	}
	image := vgimg.New(panelWidth, panelHeight*vg.Length(len(panels)))
	const gap = 4 * vg.Millimeter
	tiles := draw.Tiles{Rows: len(panels), Cols: 1, PadY: gap, PadTop: gap, PadBottom: gap, PadLeft: gap, PadRight: gap}
	for i, row := range plot.Align(panels, tiles, draw.New(image)) {
		panels[i][0].Draw(row[0])
	}
	return atomicfile.Write(imagePath, func(w io.Writer) error {
		_, err := vgimg.PngCanvas{Canvas: image}.WriteTo(w)
		return err
	})
}

func readCurves(path string) (curves, error) {
	c := curves{metrics: map[string]plotter.XYs{}}
	file, err := os.Open(path)
	if err != nil {
		return c, err
	}
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var line struct {
			validationRecord
			Loss float64 `json:"loss"`
		}
		if err := lines.Decode(&line); err != nil {
			return c, fmt.Errorf("%s: %w", path, err)
		}
		switch step := float64(line.Step); line.Event {
		case stepEvent:
			c.training = append(c.training, plotter.XY{X: step, Y: line.Loss})
		case checkpointEvent:
			for name, score := range line.Scores {
				c.metrics[name] = append(c.metrics[name], plotter.XY{X: step, Y: score})
			}
		}
	}
	return c, nil
}

func (c curves) panels() ([][]*plot.Plot, error) {
	losses := newPanel("loss")
	if err := plotutil.AddLines(losses, "training", thin(c.training)); err != nil {
		return nil, err
	}
	panels := [][]*plot.Plot{{losses}}
	for _, name := range slices.Sorted(maps.Keys(c.metrics)) {
		line, points, err := plotter.NewLinePoints(c.metrics[name])
		if err != nil {
			return nil, err
		}
		line.Color, points.Color, points.Shape = plotutil.Color(2), plotutil.Color(2), draw.CircleGlyph{}
		panel := losses
		if name == LossMetric {
			losses.Legend.Add("validation", line, points)
		} else {
			panel = newPanel(name)
			panels = append(panels, []*plot.Plot{panel})
		}
		panel.Add(line, points)
	}
	return panels, nil
}

func newPanel(metric string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text, p.X.Min, p.Legend.Top = "step", metric, 0, true
	p.Add(plotter.NewGrid())
	return p
}

// thin replaces runs of points with their means.
func thin(points plotter.XYs) plotter.XYs {
	var means plotter.XYs
	for run := range slices.Chunk(points, len(points)/curvePoints+1) {
		var mean plotter.XY
		for _, p := range run {
			mean.X, mean.Y = mean.X+p.X/float64(len(run)), mean.Y+p.Y/float64(len(run))
		}
		means = append(means, mean)
	}
	return means
}
