package po

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// String returns the file, in which the entries that did not change are as they were read.
func (c *catalog) String() string {
	var out strings.Builder
	for _, e := range c.entries {
		comments, target := e.comments, e.target.String()
		if e.changed {
			target = strings.Join(e.targetLines(), c.lineEnd) + c.lineEnd
			if !e.isHeader() && !e.isFuzzy() {
				comments = e.withFuzzyFlag(c.lineEnd)
			}
		}
		out.WriteString(strings.Join(comments, "") + e.source.String() + target)
	}
	return out.String() + strings.Join(c.tail, "")
}

func (e *entry) targetLines() []string {
	if !e.isPlural {
		return fieldLines("msgstr", e.translations[0])
	}
	var lines []string
	for i, text := range e.translations {
		lines = append(lines, fieldLines(fmt.Sprintf("msgstr[%d]", i), text)...)
	}
	return lines
}

var fuzzyFlag = regexp.MustCompile(`^\s*#,(?:.*,)?\s*fuzzy\s*(?:,|$)`)

// findComment returns the index of the entry's first comment that starts with mark, or the number
// of comments. Those before an obsolete entry belong to that.
func (e *entry) findComment(mark string) int {
	found := len(e.comments)
	for i, comment := range slices.Backward(e.comments) {
		if comment = strings.TrimSpace(comment); strings.HasPrefix(comment, "#~") {
			break
		} else if strings.HasPrefix(comment, mark) {
			found = i
		}
	}
	return found
}

func (e *entry) isFuzzy() bool {
	return slices.ContainsFunc(e.comments[e.findComment("#,"):], fuzzyFlag.MatchString)
}

func (e *entry) withFuzzyFlag(lineEnd string) []string {
	comments := slices.Clone(e.comments)
	if i := e.findComment("#,"); i < len(comments) {
		comments[i] = strings.Replace(comments[i], "#,", "#, fuzzy,", 1)
		return comments
	}
	return slices.Insert(comments, e.findComment("#|"), "#, fuzzy"+lineEnd)
}
