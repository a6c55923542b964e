package format_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/corpus/format"
)

func input(text string) format.Input {
	return format.Input{Bytes: strings.NewReader(text), Name: "in.txt", Language: "en"}
}

// rewrite returns the blocks that have text, and the document with change applied to them.
func rewrite(t require.TestingT, read format.Format, in format.Input, change func(string) string) (texts []string, document string) {
	var out strings.Builder
	for block, err := range read(in) {
		require.NoError(t, err)
		text := block.Text
		if text != "" {
			texts = append(texts, text)
			text = change(text)
		}
		require.NoError(t, block.Splice(&out, text))
	}
	return texts, out.String()
}

func same(text string) string { return text }

func lastError(read format.Format, in format.Input) (last error) {
	for _, err := range read(in) {
		last = err
	}
	return last
}

func withoutFrame(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, ">", "")), "")
}

func requireFrameHolds(t require.TestingT, text string) {
	for _, read := range []format.Format{format.Text, format.Lines} {
		_, document := rewrite(t, read, input(text), same)
		require.Equal(t, text, document)

		_, document = rewrite(t, read, input(text), func(text string) string { return text + " \uE000" })
		require.Equal(t, withoutFrame(text), withoutFrame(strings.ReplaceAll(document, "\uE000", "")), "new text must lose nothing")
	}
}

func TestIdentityGivesBackTheInput(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n", "\r\n", "\r", " ", "    ", "\t", "- ", "> ", "2. ", ".", "-", "—", "雨", "\u00A0",
		"The ferry left the harbour at dawn", "and nobody saw it go away again", "Mr.", "https://example.org/a",
	})
	rapid.Check(t, func(t *rapid.T) {
		requireFrameHolds(t, strings.Join(rapid.SliceOfN(pieces, 0, 80).Draw(t, "text"), ""))
	})
}

func FuzzFormats(f *testing.F) {
	for _, layout := range layouts {
		f.Add(layout.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		switch {
		case strings.HasPrefix(text, "\uFEFF"), strings.HasPrefix(text, "\xFF\xFE"), strings.HasPrefix(text, "\xFE\xFF"), strings.Contains(text, "\uE000"):
			t.Skip()
		case !utf8.ValidString(text), strings.Contains(text, "\x00"):
			require.Error(t, lastError(format.Text, input(text)))
		default:
			requireFrameHolds(t, text)
		}
	})
}

func TestReadErrorsNameTheInput(t *testing.T) {
	for _, read := range []format.Format{format.Text, format.Lines} {
		assert.ErrorContains(t, lastError(read, input("one\ncaf\xE9\n")), "in.txt: line 2")
		broken := format.Input{Bytes: iotest.ErrReader(io.ErrUnexpectedEOF), Name: "in.txt"}
		assert.ErrorIs(t, lastError(read, broken), io.ErrUnexpectedEOF)
	}
}

func TestLinesKeepsOneLineForEachLine(t *testing.T) {
	_, document := rewrite(t, format.Lines, input(" a \r\n\n- b"), func(text string) string { return text + "\nx" })
	assert.Equal(t, " a x \r\n\n- b x", document)
}

func TestLinesFindsDocuments(t *testing.T) {
	starts := func(in format.Input) (lines []int) {
		for block, err := range format.Lines(in) {
			require.NoError(t, err)
			if block.StartsDocument && block.Text != "" {
				lines = append(lines, block.Line)
			}
		}
		return lines
	}
	const text = "a\nb\n \nc\nd\n\n"
	assert.Equal(t, []int{1, 4}, starts(input(text)))

	withIDs := func(ids string) format.Input {
		in := input(text)
		in.DocumentIDs = strings.Fields(ids)
		return in
	}
	assert.Equal(t, []int{1, 2, 5}, starts(withIDs("x y y y x")))
	assert.ErrorContains(t, lastError(format.Lines, withIDs("x y y y")), "in.txt: line 5 has no document id")
	assert.ErrorContains(t, lastError(format.Lines, withIDs("x x x x x x x")), "has 6 lines, but there are 7")
}
