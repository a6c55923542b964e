package decode

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"docmt/context/align"
	"docmt/context/system"
	"docmt/models"
)

// Inspect returns what the model attends to when it translates a sentence as given, after some earlier
// ones: first the attention that aligns words, then each attention that reaches the context.
func (s *System) Inspect(ctx context.Context, earlier []system.Pair, pair system.Pair) (maps []align.Map, err error) {
	parts, _ := s.parts([]system.Pair{pair})
	switch {
	case s.isLanguageModel():
		return nil, errLanguageModel
	case len(parts) == 0:
		return nil, errors.New("the sentence or its translation is empty")
	case len(parts) > 1:
		return nil, fmt.Errorf("the sentence or its translation is too long to show: it has over %d tokens", s.partLimit())
	}
	err = s.inBatches(ctx, 1, func(int) int { return 0 }, func(l *lane, _, _ int) error {
		heads, err := s.aligningHeads(l)
		if err != nil {
			return err
		}
		attended, err := s.attend(l, parts)
		if err != nil {
			return err
		}
		maps, err = s.contextMaps(l, earlier[max(len(earlier)-s.reach, 0):], pair)
		maps = slices.Insert(maps, 0, heads.Map(attended[0]))
		return err
	})
	return maps, err
}

// contextMaps looks into the member that sees the most.
func (s *System) contextMaps(l *lane, earlier []system.Pair, pair system.Pair) (maps []align.Map, err error) {
	m := slices.MaxFunc(s.members, func(a, b *member) int { return a.window.Reach() - b.window.Reach() })
	example, _ := m.example(s.encodeContext(earlier), s.encode(pair))
	for _, g := range s.glances(m, example, earlier, pair) {
		if len(g.from.Words) == 0 || len(g.to.Words) == 0 {
			continue
		}
		attentions, err := l.attender(watch{m, g.sight}).Attend([]models.Example{example})
		if err != nil {
			return nil, err
		}
		maps = append(maps, align.MeanMap(attentions[0], g.from, g.to))
	}
	return maps, nil
}

// glance is one way in which the current sentence can attend to earlier ones.
type glance struct {
	sight    models.Sight
	from, to align.Placed
}

// glances finds the sentences in an example. The rows of the translation are those that predict its tokens.
func (s *System) glances(m *member, example models.Example, earlier []system.Pair, pair system.Pair) []glance {
	var sources, targets []align.Text
	for _, p := range earlier {
		sources, targets = append(sources, m.tokenizeSource(p.Source)), append(targets, align.Tokenize(s.target(), p.Target))
	}
	config := &m.Transformer.Config
	source := align.Placed{Name: "source", Text: m.tokenizeSource(pair.Source)}
	source.Row = len(example.Source.Tokens) - 1 - len(source.Tokens)
	target := align.Placed{Name: "translation", Text: align.Tokenize(s.target(), pair.Target), Row: len(example.Prefix)}
	toTargets := glance{models.TargetToTarget, target, align.Placed{Name: "earlier translation", Text: align.JoinLast(targets, len(example.Prefix)), Row: 1}}

	// A context encoder reads a separator first, and the end token last.
	before := align.Placed{Name: "earlier source", Text: align.JoinLast(sources, len(example.Source.Context)-2), Row: 1}
	switch config.ContextEncoder {
	case models.Gated:
		return []glance{{models.SourceToContext, source, before}, toTargets}
	case models.Hierarchical:
		return []glance{{models.TargetToContext, target, before}, toTargets}
	default:
		before.Text, before.Row = align.JoinLast(sources, source.Row-len(config.Prompt)), len(config.Prompt)
		return []glance{{models.SourceToSource, source, before}, {models.TargetToSource, target, before}, toTargets}
	}
}
