package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Settings say how to train. docs/training.md describes each under its YAML key.
type Settings struct {
	// Steps, when above zero, is the length of the run in place of Epochs.
	Steps  int    `yaml:"steps"`
	Epochs int    `yaml:"epochs"`
	Seed   uint64 `yaml:"seed"`
	// Accumulate is the number of batches in one step, on all ranks together.
	Accumulate     int     `yaml:"accumulate"`
	Dropout        float32 `yaml:"dropout"`
	LabelSmoothing float32 `yaml:"label_smoothing"`
	// ContextLoss is the weight of each token of an example's Prefix.
	ContextLoss float32     `yaml:"context_loss"`
	Alignment   Alignment   `yaml:"alignment"`
	Optimizer   Optimizer   `yaml:"optimizer"`
	Checkpoints Checkpoints `yaml:"checkpoints"`
}

// Alignment says how examples with Links guide a head.
type Alignment struct {
	// Weight is that of a token's alignment in the loss, beside its own weight of 1.
	Weight float32 `yaml:"weight"`
	// Layer is the decoder layer that has the head, from 1. Zero is the last.
	Layer int `yaml:"layer"`
}

// Method is how weights follow their gradients.
type Method string

// Muon moves the layers' matrices, and leaves the other weights to AdamW.
const (
	AdamW Method = "adamw"
	Muon  Method = "muon"
)

// Optimizer holds the settings of the optimiser. The betas and epsilon are AdamW's.
type Optimizer struct {
	Method       Method   `yaml:"method"`
	LearningRate float64  `yaml:"learning_rate"`
	Schedule     Schedule `yaml:"schedule"`
	// Warmup is in steps.
	Warmup  int     `yaml:"warmup"`
	Beta1   float32 `yaml:"beta1"`
	Beta2   float32 `yaml:"beta2"`
	Epsilon float32 `yaml:"epsilon"`
	// WeightDecay applies to projections only.
	WeightDecay float32 `yaml:"weight_decay"`
	// Clip is the largest gradient norm, or 0 for no limit.
	Clip float64 `yaml:"clip"`
}

// Checkpoints says when to validate, when to give up, and which weights become the model.
type Checkpoints struct {
	// Every is in steps.
	Every int `yaml:"every"`
	// Start makes the first weights a checkpoint too, so that a fine-tune cannot end below its base.
	Start bool `yaml:"start"`
	// Average is the number of final checkpoints to average.
	Average int `yaml:"average"`
	// Patience is how many checkpoints in a row may improve no metric, or 0 for no limit.
	Patience int `yaml:"patience"`
	// Metric names the one that ranks checkpoints. Empty is the last of the validators.
	Metric string `yaml:"metric"`
	Keep   Choice `yaml:"keep"`
}

// Choice names the weights that a run leaves as its model.
type Choice string

// Auto is the better of Best and Averaged on validation data, and Last without any.
const (
	Auto     Choice = "auto"
	Best     Choice = "best"
	Averaged Choice = "averaged"
	Last     Choice = "last"
)

// Validate reports the first setting that is out of its range.
func (s Settings) Validate() error {
	const almostOne, many = 0.999999, math.MaxInt32
	o, c := s.Optimizer, s.Checkpoints
	return cmp.Or(
		Within("steps", s.Steps, 0, many),
		Within("epochs", s.Epochs, 1, many),
		Within("accumulate", s.Accumulate, 1, 1<<16),
		Within("dropout", s.Dropout, 0, almostOne),
		Within("label_smoothing", s.LabelSmoothing, 0, almostOne),
		Within("context_loss", s.ContextLoss, 0, 1),
		Within("alignment.weight", s.Alignment.Weight, 0, 100),
		Within("alignment.layer", s.Alignment.Layer, 0, many),
		OneOf("optimizer.method", cmp.Or(o.Method, AdamW), AdamW, Muon),
		Within("optimizer.learning_rate", o.LearningRate, 1e-12, math.MaxFloat32),
		OneOf("optimizer.schedule", o.Schedule, Linear, Cosine, InverseRoot, Constant),
		Within("optimizer.warmup", o.Warmup, 0, many),
		Within("optimizer.beta1", o.Beta1, 0, almostOne),
		Within("optimizer.beta2", o.Beta2, 0, almostOne),
		Within("optimizer.epsilon", o.Epsilon, 1e-12, 1),
		Within("optimizer.weight_decay", o.WeightDecay, 0, 10),
		Within("optimizer.clip", o.Clip, 0, many),
		Within("checkpoints.every", c.Every, 1, many),
		Within("checkpoints.average", c.Average, 1, 100),
		Within("checkpoints.patience", c.Patience, 0, many),
		OneOf("checkpoints.keep", c.Keep, Auto, Best, Averaged, Last),
	)
}

// Within checks that a setting is from low to high.
func Within[T int | float32 | float64](key string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v, and must be from %v to %v", key, value, low, high)
}

// OneOf checks that a setting has an allowed value.
func OneOf[T ~string](key string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q, and must be one of %q", key, value, allowed)
}
