package combine

import (
	"cmp"
	"slices"

	"docmt/corpus/ngram"
)

// beamSize is the number of paths that go on from each place of a network.
const beamSize = 8

// lattice is a segment's networks side by side.
type lattice struct {
	*segment
	networks []network
	voters   systemSet
	model    *ngram.Model
}

func newLattice(texts []string, model *ngram.Model) *lattice {
	l := &lattice{segment: newSegment(texts), model: model}
	for _, system := range speakers(texts) {
		l.voters |= 1 << system
		l.networks = append(l.networks, l.network(system))
	}
	return l
}

// state is all about a path that bears on its later scores.
type state struct {
	history history
	model   ngram.State
}

// step is the features of adding one token to a path.
type step struct {
	after          state
	logProbability float64
	phrases        [3]systemSet
	allowed        bool
}

// step adds a token, or with none ends the segment.
func (l *lattice) step(from state, t id) (s step) {
	for n, p := range from.history.phrasesWith(t) {
		if s.phrases[n] = l.phrases[p]; s.phrases[n] == 0 {
			break
		}
	}
	if s.allowed = s.phrases[0] != 0; !s.allowed {
		_, s.allowed = l.between(from.history[0], t)
	}
	s.after.history = from.history.then(t)
	s.logProbability, s.after.model = l.model.Next(from.model, l.entries[t].word)
	return s
}

func (s step) score(weights vector) float64 {
	score := *weights.word() + *weights.languageModel()*s.logProbability
	for _, systems := range s.phrases {
		score += sum(weights.phrases(), systems)
	}
	return score
}

func (s step) addTo(features vector) {
	*features.word()++
	*features.languageModel() += s.logProbability
	for _, systems := range s.phrases {
		for system := range systems.each {
			features.phrases()[system]++
		}
	}
}

func sum(weights []float64, systems systemSet) (total float64) {
	for system := range systems.each {
		total += weights[system]
	}
	return total
}

// path is a way through a network's first slots.
type path struct {
	state
	score float64
	// from is the path's index in the beam before, and arc what it chose there.
	from, arc int
}

func (l *lattice) propose(weights vector, wanted int) []candidate {
	var candidates []candidate
	for _, n := range l.networks {
		// The primary's own path is always allowed, even where the beam has lost it.
		candidates = append(candidates, l.follow(n, make([]int, len(n.slots))))
		for _, arcs := range l.search(n, weights, wanted) {
			candidates = append(candidates, l.follow(n, arcs))
		}
	}
	return best(candidates, weights, wanted)
}

// search returns the arcs of a network's best paths. For one, paths that end alike are merged.
func (l *lattice) search(n network, weights vector, wanted int) [][]int {
	beams := make([][]path, 1, len(n.slots)+2)
	beams[0] = []path{{state: state{model: l.model.Start()}}}
	var next []path
	for _, arcs := range n.slots {
		next = next[:0]
		for a, choice := range arcs {
			dissent := sum(weights.votes(), l.voters&^choice.voters)
			for i, p := range beams[len(beams)-1] {
				p.score, p.from, p.arc = p.score-dissent, i, a
				if choice.token == none || l.extend(&p, choice.token, weights) {
					next = append(next, p)
				}
			}
		}
		beams = append(beams, prune(next, wanted == 1))
	}
	next = next[:0]
	for i, p := range beams[len(beams)-1] {
		if p.from = i; l.extend(&p, none, weights) {
			next = append(next, p)
		}
	}
	ends := prune(next, false)
	routes := make([][]int, min(wanted, len(ends)))
	for r := range routes {
		routes[r] = make([]int, len(n.slots))
		for place, at := len(n.slots), ends[r].from; place > 0; place-- {
			routes[r][place-1], at = beams[place][at].arc, beams[place][at].from
		}
	}
	return routes
}

// extend reports whether the token may follow.
func (l *lattice) extend(p *path, t id, weights vector) bool {
	s := l.step(p.state, t)
	p.state, p.score = s.after, p.score+s.score(weights)
	return s.allowed
}

// prune returns the best few paths. With merge, only the best of those that end alike is among them.
func prune(paths []path, merge bool) []path {
	slices.SortStableFunc(paths, func(a, b path) int { return cmp.Compare(b.score, a.score) })
	kept := make([]path, 0, min(beamSize, len(paths)))
	for _, p := range paths {
		if len(kept) < beamSize && (!merge || !slices.ContainsFunc(kept, func(k path) bool { return k.history == p.history })) {
			kept = append(kept, p)
		}
	}
	return kept
}

// follow gathers the text and the features of a path.
func (l *lattice) follow(n network, arcs []int) candidate {
	features := newVector(len(l.texts))
	features.primaries()[n.primary] = 1
	at := state{model: l.model.Start()}
	var tokens []id
	for place, a := range arcs {
		choice := n.slots[place][a]
		for system := range (l.voters &^ choice.voters).each {
			features.votes()[system]--
		}
		if choice.token != none {
			s := l.step(at, choice.token)
			s.addTo(features)
			at, tokens = s.after, append(tokens, choice.token)
		}
	}
	l.step(at, none).addTo(features)
	return candidate{l.write(tokens), features}
}
