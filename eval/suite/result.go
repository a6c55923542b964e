package suite

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Method says how a suite was put to a system.
type Method string

// The methods.
const (
	Contrastive Method = "contrastive" // the system scored the candidates
	Generative  Method = "generative"  // the system translated
)

// Verdict is how an item went. Only Right counts as correct.
type Verdict string

// The verdicts.
const (
	Right   Verdict = "right"
	Wrong   Verdict = "wrong"
	Tie     Verdict = "tie"     // a distractor scored the same as the truth, and none better
	Both    Verdict = "both"    // the translation has the true words and a distractor's
	Neither Verdict = "neither" // the translation has neither
)

// Outcome is a system's answer to one item.
type Outcome struct {
	Verdict Verdict
	// Scores holds a score for each candidate, higher being better, if the method is Contrastive.
	Scores []float64
	// Translation is set if the method is Generative.
	Translation string
}

// Preferred returns the index of the first candidate with the best score.
func (o Outcome) Preferred() int { return slices.Index(o.Scores, slices.Max(o.Scores)) }

// Result is how one system did on one suite.
type Result struct {
	Suite string `json:"suite"`
	// System is a short name for the system, which the caller may set.
	System    string `json:"system"`
	Signature string `json:"signature"`
	Method    Method `json:"method"`
	Tally
	// Versus compares the system with the first of several, if the caller sets it.
	Versus     *Comparison `json:"versus_first,omitempty"`
	Breakdowns []Breakdown `json:"breakdowns"`
	// Blocks counts the blocks of items that are wholly right, in suites that have blocks.
	Blocks *Tally `json:"blocks,omitempty"`
	// Choices counts what the system preferred, in suites that have no right answer.
	Choices map[string]int `json:"choices,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
	// Outcomes holds one outcome for each item.
	Outcomes []Outcome `json:"-"`
}

// Tally counts verdicts. Its rates run from 0 to 100.
type Tally struct {
	Items    int     `json:"items"`
	Correct  int     `json:"correct"`
	Ties     int     `json:"ties"`
	Accuracy float64 `json:"accuracy"`
	// Low and High bound the accuracy's 95% Wilson interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Words is set if the method is Generative.
	Words *WordTally `json:"words,omitempty"`
}

// WordTally says what the translations held that were not right. Its rates are MuCoW's.
type WordTally struct {
	Wrong   int `json:"wrong"`
	Both    int `json:"both"`
	Neither int `json:"neither"`
	// Precision is right / (right + wrong + both), and Recall is right / (right + neither).
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// Breakdown divides the items by one of their labels.
type Breakdown struct {
	By     string  `json:"by"`
	Groups []Group `json:"groups"`
}

// Group is the items that share a label's value.
type Group struct {
	Label string `json:"label"`
	Tally
}

// verdicts counts each verdict.
type verdicts map[Verdict]int

func (s *Suite) summarise(signature string, method Method, outcomes []Outcome) *Result {
	total := verdicts{}
	for _, outcome := range outcomes {
		total[outcome.Verdict]++
	}
	return &Result{
		Suite: s.Name, System: signature, Signature: signature, Method: method,
		Tally:      total.tally(method),
		Breakdowns: s.breakDown(method, outcomes),
		Blocks:     s.tallyBlocks(outcomes),
		Choices:    s.countChoices(outcomes),
		Notes:      s.Notes,
		Outcomes:   outcomes,
	}
}

func (s *Suite) breakDown(method Method, outcomes []Outcome) []Breakdown {
	counts := map[string]map[string]verdicts{}
	for i, item := range s.Items {
		for by, label := range item.Labels {
			if label == "" {
				continue
			}
			if counts[by] == nil {
				counts[by] = map[string]verdicts{}
			}
			if counts[by][label] == nil {
				counts[by][label] = verdicts{}
			}
			counts[by][label][outcomes[i].Verdict]++
		}
	}
	breakdowns := []Breakdown{}
	for _, by := range slices.Sorted(maps.Keys(counts)) {
		breakdown := Breakdown{By: by}
		for _, label := range slices.SortedFunc(maps.Keys(counts[by]), compareLabels) {
			breakdown.Groups = append(breakdown.Groups, Group{Label: label, Tally: counts[by][label].tally(method)})
		}
		breakdowns = append(breakdowns, breakdown)
	}
	return breakdowns
}

func (s *Suite) tallyBlocks(outcomes []Outcome) *Tally {
	failed := map[string]bool{}
	for i, item := range s.Items {
		if item.block != "" {
			failed[item.block] = failed[item.block] || outcomes[i].Verdict != Right
		}
	}
	if len(failed) == 0 {
		return nil
	}
	blocks := verdicts{}
	for _, wrong := range failed {
		blocks[verdictOf(!wrong, wrong)]++
	}
	return new(blocks.tally(Contrastive))
}

func (s *Suite) countChoices(outcomes []Outcome) map[string]int {
	choices := map[string]int{}
	for i, item := range s.Items {
		if scores := outcomes[i].Scores; item.choices != nil && scores != nil {
			best := outcomes[i].Preferred()
			if rank(scores[best:]) == Tie {
				choices[string(Tie)]++
			} else {
				choices[item.choices[best]]++
			}
		}
	}
	return choices
}

func (v verdicts) tally(method Method) Tally {
	t := Tally{Correct: v[Right], Ties: v[Tie]}
	for _, count := range v {
		t.Items += count
	}
	t.Accuracy = percent(t.Correct, t.Items)
	t.Low, t.High = wilson(t.Correct, t.Items)
	if method == Generative {
		t.Words = &WordTally{
			Wrong: v[Wrong], Both: v[Both], Neither: v[Neither],
			Precision: percent(t.Correct, t.Correct+v[Wrong]+v[Both]),
			Recall:    percent(t.Correct, t.Correct+v[Neither]),
			F1:        percent(2*t.Correct, t.Correct+t.Items),
		}
	}
	return t
}

func percent(part, whole int) float64 {
	return 100 * float64(part) / float64(max(whole, 1))
}

// wilson returns the 95% score interval, in percent. Unlike the normal approximation, it holds
// for small groups and at 0 and 100.
func wilson(correct, items int) (low, high float64) {
	z := distuv.UnitNormal.Quantile(0.975)
	k, n := float64(correct), float64(max(items, 1))
	centre := (k + z*z/2) / (n + z*z)
	radius := z * math.Sqrt(k*(n-k)/n+z*z/4) / (n + z*z)
	// Rounding must not carry a bound past the accuracy, or out of range.
	accuracy := percent(correct, items)
	return max(min(100*(centre-radius), accuracy), 0), min(max(100*(centre+radius), accuracy), 100)
}

// Comparison sets a system against a baseline, item by item.
type Comparison struct {
	// Gained counts the items that only the system got right, and Lost those that only the
	// baseline did.
	Gained int `json:"gained"`
	Lost   int `json:"lost"`
	// P is the two-sided p-value of McNemar's exact test.
	P float64 `json:"p"`
}

// Significance words P for a reader.
func (c Comparison) Significance() string {
	if c.P < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.2g", c.P)
}

// Compare sets the result against a baseline's result on the same items.
func (r *Result) Compare(baseline *Result) Comparison {
	c := Comparison{P: 1}
	for i := range min(len(r.Outcomes), len(baseline.Outcomes)) {
		switch ours, theirs := r.Outcomes[i].Verdict == Right, baseline.Outcomes[i].Verdict == Right; {
		case ours && !theirs:
			c.Gained++
		case theirs && !ours:
			c.Lost++
		}
	}
	if c.Gained != c.Lost {
		tosses := distuv.Binomial{N: float64(c.Gained + c.Lost), P: 0.5}
		c.P = min(2*tosses.CDF(float64(min(c.Gained, c.Lost))), 1)
	}
	return c
}
