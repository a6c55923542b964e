package suite

import (
	"slices"
	"strings"

	"docmt/context/system"
)

// ExportFile is a file of lines for another toolkit.
type ExportFile struct {
	Name  string
	Lines []string
}

// Export returns the lines that another toolkit must answer, in the authors' own order, wording
// and tokenisation: NAME.src and, for scoring, NAME.trg. Where the authors keep the context apart
// it is in NAME.context.src and NAME.context.trg, with the same number of lines for each line.
func (s *Suite) Export(method Method) []ExportFile {
	depth := 0
	for _, r := range s.records {
		depth = max(depth, len(r.Context))
	}
	var text, context []system.Pair
	exported := s.exported()
	for i, r := range s.records {
		if !exported(i) {
			continue
		}
		for _, target := range linesOf(r, method) {
			text = append(text, s.joinContext(r.Context, system.Pair{Source: r.Source, Target: target}))
			context = append(context, make([]system.Pair, depth-len(r.Context))...)
			context = append(context, r.Context...)
		}
	}
	files := pairFiles(s.Name, text)
	if method == Generative {
		files = files[:1]
	}
	// Joined sources leave out the target context, which a toolkit needs in order to translate.
	if depth > 0 && (s.separator == "" || method == Generative) {
		files = append(files, pairFiles(s.Name+".context", context)...)
	}
	return files
}

// exported says which records have lines in an export: all, unless Every has left some out.
func (s *Suite) exported() func(record int) bool {
	used := make([]bool, len(s.records))
	for _, item := range s.Items {
		used[item.record] = true
	}
	return func(record int) bool { return used[record] || !s.sampled }
}

// linesOf returns the target side of a record's lines: there is one to translate, or one for
// each candidate to score.
func linesOf(r record, method Method) []string {
	if method == Generative {
		return r.Candidates[:1]
	}
	return r.Candidates
}

func (s *Suite) joinContext(context []system.Pair, line system.Pair) system.Pair {
	if s.separator != "" {
		for _, pair := range slices.Backward(context) {
			line = system.Pair{Source: pair.Source + s.separator + line.Source, Target: pair.Target + s.separator + line.Target}
		}
	}
	return line
}

// oneLine keeps a line break inside a JSON string from shifting every line after it.
var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

func pairFiles(stem string, pairs []system.Pair) []ExportFile {
	sources, targets := ExportFile{Name: stem + ".src"}, ExportFile{Name: stem + ".trg"}
	for _, pair := range pairs {
		sources.Lines = append(sources.Lines, oneLine.Replace(pair.Source))
		targets.Lines = append(targets.Lines, oneLine.Replace(pair.Target))
	}
	return []ExportFile{sources, targets}
}
