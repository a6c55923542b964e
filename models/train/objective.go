package train

import (
	"slices"

	"docmt/internal/graph"
	"docmt/models"
)

// objective computes the loss of batches.
type objective struct {
	batch *models.Batch
	start int32
	// rows lists the decoded rows that count; targets and weights have a value for each.
	rows, targets, seed *graph.Input[int32]
	weights             *graph.Input[float32]
	contextLoss         float32

	loss    *graph.Node
	guide   *guide // nil unless a head is guided
	program *graph.Program
}

// tally sums over the target tokens of some batches.
type tally struct {
	// loss and weight are weighted; tokens counts the target context too.
	loss, weight float64
	tokens       int
	// alignmentLoss is the guided head's, over the alignedTokens that have links.
	alignmentLoss, alignedTokens float64
}

func (t *tally) add(other tally) {
	t.loss, t.weight, t.tokens = t.loss+other.loss, t.weight+other.weight, t.tokens+other.tokens
	t.alignmentLoss, t.alignedTokens = t.alignmentLoss+other.alignmentLoss, t.alignedTokens+other.alignedTokens
}

func (t tally) mean() float64 { return t.loss / t.weight }

func newObjective(model *models.Transformer, s Settings) *objective {
	g := graph.New()
	o := &objective{
		batch: model.NewBatch(g), start: model.Config.Start, contextLoss: s.ContextLoss,
		rows: g.Ints(1), targets: g.Ints(1), seed: g.Ints(1), weights: g.Floats(1),
	}
	pass := models.Pass{Dropout: s.Dropout, Seed: o.seed.Node}
	if head := model.Config.GuidedHead; head != nil && s.Alignment.Weight > 0 {
		o.guide = newGuide(g, &pass, *head, s.Alignment.Weight)
	}
	decoded := o.batch.Decode(pass)
	o.loss = model.Loss(graph.Select(decoded, o.rows.Node), o.targets.Node, o.weights.Node, s.LabelSmoothing)
	return o
}

// trainingObjective also adds each batch's gradients to those of the model's weights.
func trainingObjective(device graph.Device, model *models.Transformer, s Settings) (*objective, error) {
	o := newObjective(model, s)
	losses := []*graph.Node{o.loss}
	if o.guide != nil {
		losses = append(losses, o.guide.loss)
	}
	gradients, err := graph.Backward(losses...)
	if err != nil {
		return nil, err
	}
	o.program = graph.Compile(device, append(gradients, losses...)...)
	return o, nil
}

// validationObjective is the plain cross-entropy of the current sentence, so that models with
// different windows and settings compare.
func validationObjective(device graph.Device, model *models.Transformer) *objective {
	o := newObjective(model, Settings{})
	o.program = graph.Compile(device, o.loss)
	return o
}

func (o *objective) run(examples []models.Example, seed int32) (tally, error) {
	o.batch.Reset()
	o.rows.Reset()
	o.targets.Reset()
	o.weights.Reset()
	o.seed.Values = []int32{seed}
	if o.guide != nil {
		o.guide.reset()
	}
	var sums tally
	for _, example := range examples {
		sums.add(o.add(example))
	}
	if err := o.program.Run(); err != nil {
		return sums, err
	}
	sums.loss = float64(graph.Read[float32](o.program, o.loss, nil)[0])
	if o.guide != nil {
		sums.alignmentLoss = float64(graph.Read[float32](o.program, o.guide.loss, nil)[0] / o.guide.weight)
	}
	return sums, nil
}

func (o *objective) add(example models.Example) tally {
	tokens := slices.Concat([]int32{o.start}, example.Prefix, example.Target)
	inputs, targets := tokens[:len(tokens)-1], tokens[1:]
	rows := o.batch.Target.Add(inputs, nil)
	o.batch.AddSource(example.Source)
	sums := tally{tokens: len(targets)}
	if o.guide != nil {
		sums.alignedTokens = o.guide.add(example.Links, rows[len(example.Prefix):])
	}
	for i, target := range targets {
		weight := float32(1)
		if i < len(example.Prefix) {
			weight = o.contextLoss
		}
		if example.Weights != nil {
			weight *= example.Weights[i]
		}
		if weight > 0 {
			o.rows.Append(rows[i])
			o.targets.Append(target)
			o.weights.Append(weight)
			sums.weight += float64(weight)
		}
	}
	return sums
}
