package train

import (
	"docmt/corpus"
	"docmt/internal/graph"
	"docmt/models"
)

// guide is the loss that teaches one head to attend along given links (Garg et al., 2019): the
// cross-entropy, for each target token that has links, between an even share of them and the head.
type guide struct {
	weight  float32
	links   *graph.Input[int32]
	weights *graph.Input[float32]
	loss    *graph.Node
}

// newGuide returns a guide, and has pass give it the head as that is built.
func newGuide(g *graph.Graph, pass *models.Pass, head models.Head, weight float32) *guide {
	gd, layer := &guide{weight: weight, links: g.Links(), weights: g.Floats(1)}, 0
	pass.Watch = func(sight models.Sight, attended *graph.Node) {
		if sight != models.TargetToSource {
			return
		}
		if layer == head.Layer {
			gd.loss = graph.GuideHead(attended, head.Index, gd.links.Node, gd.weights.Node)
		}
		layer++
	}
	return gd
}

// reset leaves one link of no weight, so that a batch without any still has an input.
func (gd *guide) reset() {
	gd.links.Values, gd.weights.Values = append(gd.links.Values[:0], 0, 0), append(gd.weights.Values[:0], 0)
}

// add takes an example's links and the row that predicts each token of its Target. It returns the
// number of tokens that have links.
func (gd *guide) add(links []corpus.Link, rows []int32) (tokens float64) {
	for len(links) > 0 {
		count := 1
		for count < len(links) && links[count].Target == links[0].Target {
			count++
		}
		for _, link := range links[:count] {
			gd.links.Append(rows[link.Target], link.Source)
			gd.weights.Append(gd.weight / float32(count))
		}
		links, tokens = links[count:], tokens+1
	}
	return tokens
}
