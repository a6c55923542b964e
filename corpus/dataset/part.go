package dataset

import (
	"fmt"
	"slices"
)

// part is one file of a corpus, or two that translate each other, and perhaps their document
// ids and word alignments.
type part struct {
	main, target          input
	idPath, alignmentPath string
}

func (p part) paired() bool { return p.target.path != "" }

func (p part) paths() []string {
	return slices.DeleteFunc([]string{p.main.path, p.target.path, p.idPath, p.alignmentPath}, func(path string) bool { return path == "" })
}

// pairInputs joins the files that hold one language each by the stems of their names.
func pairInputs(inputs []input, wanted languages) ([]part, error) {
	var parts []part
	places := map[string]int{}
	for _, in := range inputs {
		if in.twoSided() || !wanted.parallel() {
			parts = append(parts, part{main: in})
			continue
		}
		if in.side < 0 {
			return nil, fmt.Errorf("%s: cannot tell whether it is %s or %s, and its first line has no tab: "+
				"name paired files NAME.%[2]s and NAME.%[3]s, or put them in folders %[2]s and %[3]s", in.path, wanted[0], wanted[1])
		}
		if _, ok := places[in.stem]; !ok {
			places[in.stem], parts = len(parts), append(parts, part{})
		}
		slot := parts[places[in.stem]].slot(in.side)
		if slot.path != "" {
			return nil, fmt.Errorf("%s and %s both look like the %s side of one corpus: name the one you mean", slot.path, in.path, wanted[in.side])
		}
		*slot = in
	}
	return pairLeftovers(parts, wanted)
}

func (p *part) slot(s side) *input {
	if s == sourceSide {
		return &p.main
	}
	return &p.target
}

// pairLeftovers joins the last two files whatever their stems, if the user named both.
func pairLeftovers(parts []part, wanted languages) ([]part, error) {
	var whole []part
	var lone []input
	for _, p := range parts {
		switch {
		case p.main.path == "":
			lone = append(lone, p.target)
		case wanted.parallel() && !p.paired() && !p.main.twoSided():
			lone = append(lone, p.main)
		default:
			whole = append(whole, p)
		}
	}
	if len(lone) == 2 && lone[0].named && lone[1].named && lone[0].side != lone[1].side {
		return append(whole, part{main: lone[lone[0].side], target: lone[lone[1].side]}), nil
	}
	if len(lone) > 0 {
		return nil, fmt.Errorf("%s has no %s side: give its translation too, under a name that differs only in the language",
			lone[0].path, wanted[targetSide-lone[0].side])
	}
	return whole, nil
}

// attachIDs gives each file of document ids to the part with its stem, or to the only part.
func attachIDs(parts []part, idFiles []input, explicit string) error {
	if explicit != "" {
		idFiles = []input{{path: explicit}}
	}
	places := map[string][]int{}
	for i, p := range parts {
		places[p.main.stem] = append(places[p.main.stem], i)
	}
	for _, ids := range idFiles {
		owners := places[ids.stem]
		if len(parts) == 1 && len(idFiles) == 1 {
			owners = []int{0}
		}
		if len(owners) == 0 {
			return fmt.Errorf("%s: cannot tell which text these document ids belong to: give one text, or name its ids NAME.docs", ids.path)
		}
		for _, i := range owners {
			if parts[i].idPath != "" {
				return fmt.Errorf("%s and %s both look like the document ids of %s: choose with --docs", parts[i].idPath, ids.path, parts[i].main.path)
			}
			parts[i].idPath = ids.path
		}
	}
	return nil
}
