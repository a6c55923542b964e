package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/rs/zerolog"
	"github.com/schollz/progressbar/v3"
)

// The kinds of line in the log.
const (
	stepEvent       = "step"
	checkpointEvent = "checkpoint"
	averageEvent    = "average"
)

// stepRecord is a step's line in the log.
type stepRecord struct {
	Event string `json:"event"`
	Progress
	Loss          float64 `json:"loss"`
	AlignmentLoss float64 `json:"alignment_loss,omitempty"`
	LearningRate  float64 `json:"learning_rate"`
	GradientNorm  float64 `json:"gradient_norm"`
	Tokens        int     `json:"tokens"`
	// Seconds is the time of all steps so far.
	Seconds float64 `json:"seconds"`
}

// validationRecord is the line of a checkpoint, or of the average of several.
type validationRecord struct {
	Event string `json:"event"`
	Checkpoint
}

const (
	// lineInterval is the time between the lines that stand in for a bar.
	lineInterval = 30 * time.Second
	barParts     = 1000
	// meterSteps is roughly the number of steps that the shown loss and speed average.
	meterSteps = 20
)

// journal tells the JSON Lines log, and the person watching, how a run is going.
type journal struct {
	file     *os.File
	log      *zerolog.Logger
	bar      *progressbar.ProgressBar // nil without a terminal
	lastLine time.Time
	// These are sums in which older steps fade.
	steps, loss, tokens, seconds float64
}

// openJournal drops the lines of steps that the folder's state does not include.
func openJournal(folder *Folder, log *zerolog.Logger, terminal io.Writer) (*journal, error) {
	file, err := os.OpenFile(folder.Path(logFile), os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return nil, err
	}
	j := &journal{file: file, log: log, lastLine: time.Now()}
	if err := j.rewind(folder.state.LogBytes); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	if terminal != nil {
		j.bar = progressbar.NewOptions(barParts, progressbar.OptionSetWriter(terminal), progressbar.OptionSetWidth(10),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionThrottle(100*time.Millisecond))
	}
	return j, nil
}

func (j *journal) rewind(length int64) error {
	size, err := j.file.Seek(0, io.SeekEnd)
	if err != nil || size <= length {
		return err
	}
	_, err = j.file.Seek(length, io.SeekStart)
	return errors.Join(err, j.file.Truncate(length))
}

// step records a step that took some seconds and left a share of the run done.
func (j *journal) step(r stepRecord, seconds, done float64) error {
	const fade = 1 - 1.0/meterSteps
	j.steps, j.loss = fade*j.steps+1, fade*j.loss+r.Loss
	j.tokens, j.seconds = fade*j.tokens+float64(r.Tokens), fade*j.seconds+seconds
	left := time.Duration(float64(r.Step)*(1/done-1)*j.seconds/j.steps) * time.Second
	status := fmt.Sprintf("step %d, loss %.3f, %.0f tokens/s, %v left", r.Step, j.loss/j.steps, j.tokens/j.seconds, left)
	if j.bar != nil {
		j.bar.Describe(status)
		_ = j.bar.Set(min(int(done*barParts), barParts-1)) // a bar that cannot be drawn is no reason to stop
	} else if time.Since(j.lastLine) > lineInterval {
		j.lastLine = time.Now()
		j.log.Info().Msgf("epoch %.2f, %s", r.Epoch, status) // a bar has no room for the epoch
	}
	r.Event = stepEvent
	return json.NewEncoder(j.file).Encode(r)
}

func (j *journal) validation(event string, c Checkpoint) error {
	j.clearBar()
	j.log.Info().Msgf("%s at %v", event, c)
	return json.NewEncoder(j.file).Encode(validationRecord{event, c})
}

// clearBar makes room for a message. The next step draws the bar again.
func (j *journal) clearBar() {
	if j.bar != nil {
		_ = j.bar.Clear()
	}
}

// sync puts the log on the disk, and returns its length.
func (j *journal) sync() (int64, error) {
	length, err := j.file.Seek(0, io.SeekCurrent)
	return length, errors.Join(err, j.file.Sync())
}

func (j *journal) close() error {
	j.clearBar()
	return j.file.Close()
}
