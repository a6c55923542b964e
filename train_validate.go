package docmt

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"docmt/context/decode"
	"docmt/context/system"
	"docmt/context/window"
	"docmt/corpus"
	"docmt/corpus/overlap"
	"docmt/eval/metrics"
	"docmt/eval/suite"
	"docmt/internal/graph"
	"docmt/models"
	"docmt/models/catalog"
	"docmt/models/train"
)

// validation is the held-out data that checkpoints are measured on.
type validation struct {
	// asRead differs from documents in that monolingual text is its Source.
	documents, asRead []corpus.Document
	suites            []*suite.Suite
}

var errEnough = errors.New("enough has been read")

// readValidation takes the start of each corpus, in equal shares.
func (t *training) readValidation(ctx context.Context, corpora []weightedCorpus) error {
	for _, c := range corpora {
		documents, err := readStart(ctx, c.Corpus, max(1, t.Valid.Sentences/len(corpora)))
		if err != nil {
			return err
		}
		for _, d := range documents {
			if err := t.checkFactors(c.Name, d); err != nil {
				return err
			}
			t.valid.documents, t.valid.asRead = append(t.valid.documents, t.sided(d)), append(t.valid.asRead, d)
		}
	}
	for _, path := range t.Valid.Suites {
		suites, err := suite.Load(string(path), "")
		if err != nil {
			return err
		}
		t.valid.suites = append(t.valid.suites, suites...)
	}
	for _, s := range t.valid.suites {
		if !s.Contrastive() {
			return fmt.Errorf("the suite %s has no candidates to score, so it cannot validate", s.Name)
		}
		if !catalog.Agree(s.From, t.From) || !catalog.Agree(s.To, t.To) {
			return fmt.Errorf("the suite %s is for %s-%s, and the model for %s-%s", s.Name, s.From, s.To, t.From, t.To)
		}
	}
	return nil
}

// checkHeldOut refuses to start a run that would train on its validation data.
func (t *training) checkHeldOut(ctx context.Context) error {
	if !t.prepares() || t.Valid.AllowOverlap {
		return nil
	}
	err := overlap.CheckHeldOut(ctx, t.valid.asRead, t.data.corpusList())
	if errors.Is(err, overlap.ErrHeldOut) {
		return fmt.Errorf("%w, and --set valid.allow_overlap=true trains anyway", err)
	}
	return err
}

// validationKey changes whenever scores cease to be comparable.
func (t *training) validationKey() string {
	hash := sha256.New()
	type stored struct { // what the keys of stored runs were made from
		id             string
		source, target []string
	}
	var documents []stored
	for _, d := range t.valid.documents {
		documents = append(documents, stored{"", d.Source, d.Target})
	}
	fmt.Fprint(hash, documents, t.Valid.BLEU, t.Valid.Beam)
	for _, s := range t.valid.suites {
		for _, item := range s.Items {
			fmt.Fprint(hash, item.Item)
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// validators returns the loss, BLEU and the suites, in that order, as far as there is data for them.
func (t *training) validators(ctx context.Context) ([]train.Validator, error) {
	var all []train.Validator
	if len(t.Valid.Data) > 0 {
		documents, batches := t.frameValidation()
		if len(batches) == 0 {
			return nil, errors.New("no sentence of the validation data is short enough for the model")
		}
		all = append(all, train.ValidationLoss(t.device, t.model, batches))
		if t.Valid.BLEU && !t.LanguageModel {
			all = append(all, t.systemValidator("bleu", t.bleu(documents)))
		}
	}
	for _, s := range t.valid.suites {
		if slices.ContainsFunc(all, func(v train.Validator) bool { return v.Name == s.Name }) {
			return nil, fmt.Errorf("%w: two validation metrics are named %s", ErrOption, s.Name)
		}
		all = append(all, t.systemValidator(s.Name, accuracy(s)))
	}
	return all, ctx.Err()
}

// frameValidation returns the sentences that fit the model, as text and as batches of examples.
func (t *training) frameValidation() (documents []corpus.Document, batches [][]models.Example) {
	room := 0
	for _, d := range t.valid.documents {
		var kept corpus.Document
		var earlier []window.Pair
		for i, source := range d.Source {
			pair := window.Pair{Target: t.tokenizer.Target.Encode(d.Target[i])}
			pair.Source, pair.Factors = t.factors.Encode(t.tokenizer.Source, source)
			example, ok := t.window.Example(earlier, pair, window.Noise{}, nil)
			if !ok {
				continue
			}
			if longerSide(example) > room {
				batches, room = append(batches, nil), t.BatchTokens
			}
			batches[len(batches)-1], room = append(batches[len(batches)-1], example), room-longerSide(example)
			earlier, kept.Source, kept.Target = append(earlier, pair), append(kept.Source, source), append(kept.Target, d.Target[i])
		}
		documents = append(documents, kept)
	}
	return documents, batches
}

// systemMetric measures a system.
type systemMetric func(ctx context.Context, sys system.System) (float64, error)

// systemValidator measures the system that the weights make at that moment.
func (t *training) systemValidator(name string, measure systemMetric) train.Validator {
	return train.Validator{Name: name, Measure: func(ctx context.Context) (float64, error) {
		sys, err := decode.New(decode.Model{Transformer: t.model, Tokenizer: t.tokenizer, Beam: t.Valid.Beam}, []graph.Device{t.device})
		if err != nil {
			return 0, err
		}
		defer sys.Close()
		return measure(ctx, sys)
	}}
}

func (t *training) bleu(documents []corpus.Document) systemMetric {
	var passages []system.Passage
	var references []string
	for _, d := range documents {
		passages, references = append(passages, system.Passage{Source: d.Source}), append(references, d.Target...)
	}
	return func(ctx context.Context, sys system.System) (float64, error) {
		translated, err := sys.Translate(ctx, passages, system.Search{})
		if err != nil {
			return 0, err
		}
		var hypotheses []string
		for _, translation := range slices.Concat(translated...) {
			hypotheses = append(hypotheses, translation[0].Text)
		}
		return metrics.Corpus(ctx, metrics.BLEU{Tokenizer: metrics.TokenizerFor(t.To)}, hypotheses, references)
	}
}

func accuracy(s *suite.Suite) systemMetric {
	return func(ctx context.Context, sys system.System) (float64, error) {
		result, err := s.Score(ctx, sys)
		if err != nil {
			return 0, err
		}
		return result.Accuracy, nil
	}
}
