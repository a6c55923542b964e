package suite

import (
	"fmt"
	"slices"
	"strings"
)

// locateContraProSample finds JSON such as contrapro_subset.json beside the whole set's text,
// which has the context that the JSON lacks.
func locateContraProSample(dir, stem string) (source, bool) {
	_, ok := find(dir, "contrapro.text.en")
	sample := jsonSource(expect(dir, stem+".json"))
	return source{path: sample.path, read: func(r *reader) (*Suite, error) {
		s, err := sample.read(r)
		if err != nil {
			return nil, err
		}
		text, _ := locateContraPro(dir, "contrapro")
		whole, err := text.read(r)
		if err != nil {
			return nil, err
		}
		s.takeContexts(whole)
		return s, nil
	}}, ok
}

// takeContexts finds each item in the whole set. Samples keep its order, so of several items
// with the same sentences it takes the next.
func (s *Suite) takeContexts(whole *Suite) {
	key := func(item Item) string {
		return strings.Join(words(item.Source), " ") + "\n" + strings.Join(words(item.Candidates[0]), " ")
	}
	places := map[string][]int{}
	for i, item := range whole.Items {
		places[key(item)] = append(places[key(item)], i)
	}
	next, missing := 0, 0
	for i, item := range s.Items {
		same := places[key(item)]
		if len(same) == 0 {
			missing++
			continue
		}
		after, _ := slices.BinarySearch(same, next)
		place := same[min(after, len(same)-1)]
		s.Items[i].Context = whole.Items[place].Context
		s.records[item.record].Context = whole.records[place].Context
		next = place + 1
	}
	s.Notes = nil
	if missing > 0 {
		s.Notes = []string{fmt.Sprintf("its context comes from the text beside it, which lacks %d of its items; those have none", missing)}
	}
}
