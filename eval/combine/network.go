package combine

import (
	"slices"

	"docmt/eval/metrics"
)

// network is the outputs aligned to one of them, the primary, which gives the word order.
type network struct {
	primary int
	slots   []slot
}

// slot is the choices for one place. The first is the primary's.
type slot []arc

// arc is a token, or none, and the systems that have it there.
type arc struct {
	token  id
	voters systemSet
}

// column holds each system's token for one place.
type column []id

func (s *segment) network(primary int) network {
	backbone := s.outputs[primary]
	columns, gaps := make([]column, len(backbone)), make([][]column, len(backbone)+1)
	for j := range columns {
		columns[j] = make(column, len(s.outputs))
	}
	voters, backboneKeys := speakers(s.texts), s.keys(backbone)
	for _, system := range voters {
		positions, partners := metrics.AlignWords(s.keys(s.outputs[system]), backboneKeys)
		tokens := make([]id, len(positions))
		for i, position := range positions {
			tokens[i] = s.outputs[system][position]
		}
		placed := 0
		for j, partner := range partners {
			if partner >= 0 {
				gaps[j] = s.insert(gaps[j], system, tokens[placed:partner])
				columns[j][system], placed = tokens[partner], partner+1
			}
		}
		gaps[len(backbone)] = s.insert(gaps[len(backbone)], system, tokens[placed:])
	}
	n := network{primary: primary}
	for j, gap := range gaps {
		for _, c := range append(gap, columns[j:min(j+1, len(columns))]...) {
			n.slots = append(n.slots, s.slot(c, primary, voters))
		}
	}
	return n
}

func (s *segment) keys(tokens []id) []int32 {
	keys := make([]int32, len(tokens))
	for i, t := range tokens {
		keys[i] = s.entries[t].key
	}
	return keys
}

// insert places tokens that the primary lacks among those that other systems put in the same gap:
// each with its like if there is one, and otherwise in the next place.
func (s *segment) insert(gap []column, system int, tokens []id) []column {
	at := 0
	for _, t := range tokens {
		alike := func(other id) bool { return other != none && s.entries[other].key == s.entries[t].key }
		at += max(0, slices.IndexFunc(gap[at:], func(c column) bool { return slices.ContainsFunc(c, alike) }))
		if at == len(gap) {
			gap = append(gap, make(column, len(s.outputs)))
		}
		gap[at][system] = t
		at++
	}
	return gap
}

// slot counts the votes for a place. Quotation marks and brackets are the primary's, so they stay in pairs.
func (s *segment) slot(c column, primary int, voters []int) slot {
	arcs := slot{{token: c[primary]}}
	for _, system := range voters {
		t := c[system]
		if i := slices.IndexFunc(arcs, func(a arc) bool { return a.token == t }); i >= 0 {
			arcs[i].voters |= 1 << system
		} else if !s.entries[t].isPaired() && !s.entries[c[primary]].isPaired() {
			arcs = append(arcs, arc{t, 1 << system})
		}
	}
	return arcs
}
