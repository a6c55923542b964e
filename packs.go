package docmt

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/rs/zerolog"
	"go.yaml.in/yaml/v3"

	"docmt/configs"
	"docmt/context/rerank"
	"docmt/corpus/address"
	"docmt/models"
	"docmt/models/builtin"
	"docmt/models/catalog"
)

// packs is what docmt can add to a model to make its translations consistent.
type packs struct {
	Languages map[string]pack
	Adapters  []packAdapter
	Untrained pack
	Untuned   rerank.Weights
}

type pack struct {
	Reranking `yaml:",inline"`
	Repair    string
}

type packAdapter struct {
	Pair, Base, Adapter string
	Weights             rerank.Weights
}

func readPacks(text []byte) (p packs, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&p); err != nil {
		return p, fmt.Errorf("built-in packs.yaml: %w", err)
	}
	return p, nil
}

// builtInPacks returns the packs that this build has weights for.
func builtInPacks() (packs, error) {
	p, err := readPacks(configs.Packs)
	if len(builtin.IDs()) == 0 {
		p.Languages, p.Adapters = nil, nil
	}
	return p, err
}

// fill gives options what they leave unsaid, for the model base.
func (p packs) fill(ctx context.Context, o *Options, base *models.Checkpoint) error {
	if o.tuning && o.Context != none || o.LM != "" && o.Weights == (rerank.Weights{}) {
		o.Weights = p.Untuned
	}
	if o.Context != auto {
		return nil
	}
	adapter, err := p.adapterFor(o, base)
	if err != nil {
		return err
	}
	o.Adapter = cmp.Or(o.Adapter, adapter.Adapter)
	chosen, trained := p.Languages[bare(o.To)]
	if !trained {
		chosen = p.Untrained
	}
	if !trained && o.Weights == (rerank.Weights{}) {
		kept := "the spelling of names"
		if address.For(o.To) != nil {
			kept += " and the form of address"
		}
		zerolog.Ctx(ctx).Info().Msgf("there is no language pack for %s: reranking only keeps %s", cmp.Or(o.To, "this model"), kept)
	}
	o.LM, o.Weights = cmp.Or(o.LM, chosen.LM), cmp.Or(o.Weights, adapter.Weights, chosen.Weights)
	o.DocumentBeam, o.Repair = cmp.Or(o.DocumentBeam, chosen.DocumentBeam), cmp.Or(o.Repair, chosen.Repair)
	return nil
}

// adapterFor returns the built-in adapter for a base, or none.
func (p packs) adapterFor(o *Options, base *models.Checkpoint) (packAdapter, error) {
	if o.Adapter != "" || len(o.Ensemble) > 0 { // an adapter's vocabulary is not its base's
		return packAdapter{}, nil
	}
	for _, adapter := range p.Adapters {
		if adapter.Pair != bare(o.From)+"-"+bare(o.To) {
			continue
		}
		if checksum, err := base.CachedChecksum(); err != nil || checksum == adapter.Base {
			return adapter, err
		}
	}
	return packAdapter{}, nil
}

// bare returns "de" for de-AT, and "" for a language that is left unsaid.
func bare(code string) string {
	language, _ := catalog.Language(code)
	return language
}
