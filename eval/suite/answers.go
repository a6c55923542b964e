package suite

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"docmt/corpus"
)

// ReadScores reads a file of one number a line. It skips blank lines, and refuses NaN.
func ReadScores(path, encoding string) ([]float64, error) {
	lines, err := (&reader{encoding: encoding}).lines(path)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, 0, len(lines))
	for i, line := range lines {
		if corpus.IsBlank(line) {
			continue
		}
		score, err := strconv.ParseFloat(strings.TrimSpace(line), 64)
		if err != nil || math.IsNaN(score) {
			return nil, atLine(path, i, fmt.Errorf("%.40q is not a score: a line holds one number, such as 2.75", line))
		}
		scores = append(scores, score)
	}
	return scores, nil
}

// JudgeScores judges another toolkit's scores, one for each line of the authors' files or of
// Export. Lower is better, unless maximize is set. name stands for the system in the result.
func (s *Suite) JudgeScores(name string, scores []float64, maximize bool) (*Result, error) {
	if s.translationOnly {
		return nil, s.errTranslationOnly()
	}
	starts, err := s.firstLines(Contrastive, func(lines int) bool { return lines == len(scores) })
	if err != nil {
		return nil, fmt.Errorf("%s has %d scores, but %w", name, len(scores), err)
	}
	sign, signature := -1.0, "scores:"+name+"|best:lowest"
	if maximize {
		sign, signature = 1, "scores:"+name+"|best:highest"
	}
	byItem := make([][]float64, len(s.Items))
	for i, item := range s.Items {
		for _, pick := range item.picks {
			byItem[i] = append(byItem[i], sign*scores[starts[item.record]+pick])
		}
	}
	return s.judgeScores(signature, byItem)
}

// JudgeTranslations judges another toolkit's translations, one for each source sentence.
// name stands for the system in the result.
func (s *Suite) JudgeTranslations(name string, translations []string) (*Result, error) {
	starts, err := s.firstLines(Generative, func(lines int) bool { return lines == len(corpus.TrimBlankEnd(translations, lines)) })
	if err != nil {
		return nil, fmt.Errorf("%s has %d lines, but %w", name, len(translations), err)
	}
	byItem := make([]string, len(s.Items))
	for i, item := range s.Items {
		byItem[i] = translations[starts[item.record]]
		if s.separator != "" {
			// A toolkit that was given the whole passage may have translated all of it.
			sentences := strings.Split(byItem[i], strings.TrimSpace(s.separator))
			byItem[i] = strings.TrimSpace(sentences[len(sentences)-1])
		}
	}
	return s.judgeTranslations("translations:"+name, byItem), nil
}

// firstLines returns each record's first line in a file of answers, whose length fits accepts.
// The file may answer the whole suite, or only the records that Every has kept.
func (s *Suite) firstLines(method Method, fits func(lines int) bool) ([]int, error) {
	starts, sample := s.layOut(method, s.exported())
	if fits(sample) {
		return starts, nil
	}
	starts, whole := s.layOut(method, func(int) bool { return true })
	if fits(whole) {
		return starts, nil
	}
	needed := strconv.Itoa(whole)
	if sample != whole {
		needed += fmt.Sprintf(" (or %d for the items taken)", sample)
	}
	return nil, fmt.Errorf("%s needs %s", s.Name, needed)
}

func (s *Suite) layOut(method Method, included func(record int) bool) (starts []int, lines int) {
	starts = make([]int, len(s.records))
	for i, r := range s.records {
		if included(i) {
			starts[i] = lines
			lines += len(linesOf(r, method))
		}
	}
	return starts, lines
}
