package format_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"docmt/corpus/format"
)

const (
	wrapped1 = "The ferry left the harbour at dawn, and nobody on the quay saw"
	wrapped2 = "it go."
	wrapped  = wrapped1 + " " + wrapped2
)

// Where blocks is nil, each line is a block.
var layouts = []struct {
	name, lang, text string
	blocks           []string
}{
	{name: "wrapped", text: wrapped1 + "\n" + wrapped2 + "\n\nNext.", blocks: []string{wrapped, "Next."}},
	{name: "heading", text: "The ferry\n" + wrapped1 + "\n" + wrapped2, blocks: []string{"The ferry", wrapped}},
	{name: "underline", text: "The ferry\n=========\n" + wrapped1 + "\n" + wrapped2, blocks: []string{"The ferry", "=========", wrapped}},
	{
		name: "long heading", text: "How the Last Ferry Left the Harbour and Never Came Back Home\n" + wrapped1 + "\n" + wrapped2,
		blocks: []string{"How the Last Ferry Left the Harbour and Never Came Back Home", wrapped},
	},
	{name: "indented first lines", text: strings.Repeat("  "+wrapped1+"\n"+wrapped2+"\n", 2), blocks: []string{wrapped, wrapped}},
	{name: "no blank lines", text: strings.Repeat(wrapped1+"\n"+wrapped2+"\n", 2), blocks: []string{wrapped, wrapped}},
	{name: "list", text: "Pack:\n- " + wrapped1 + "\n  " + wrapped2 + "\n- rope\n2) tar", blocks: []string{"Pack:", wrapped, "rope", "tar"}},
	{name: "open item", text: "(a) " + wrapped1 + "\n    Anna; and", blocks: []string{wrapped1 + " Anna; and"}},
	{name: "number in an item", text: "b) " + wrapped1 + " pier\n7.", blocks: []string{wrapped1 + " pier 7."}},
	{name: "long items", text: "1. " + wrapped1 + "\n2. " + wrapped1, blocks: []string{wrapped1, wrapped1}},
	{name: "spaced mark", text: wrapped1 + "\n?", blocks: []string{wrapped1 + " ?"}},
	{name: "quoted mail", text: "> " + wrapped1 + "\n> " + wrapped2 + "\n>\nindeed", blocks: []string{wrapped, "indeed"}},
	{name: "before a name", text: wrapped1 + "\nAnna.", blocks: []string{wrapped1 + " Anna."}},
	{name: "after a title", text: wrapped1 + " Mr.\nAmes.", blocks: []string{wrapped1 + " Mr. Ames."}},
	{name: "after a hyphen", text: wrapped1 + " well-\nknown men.", blocks: []string{wrapped1 + " well-known men."}},
	{
		name: "sentence ends at the margin", text: wrapped1 + ".\n" + wrapped1 + "\n" + wrapped2,
		blocks: []string{wrapped1 + ". " + wrapped},
	},
	{
		name: "ordinal", lang: "de", text: "Die Fähre verließ den Hafen, und niemand sah sie wieder bis zum\n3. Oktober.",
		blocks: []string{"Die Fähre verließ den Hafen, und niemand sah sie wieder bis zum 3. Oktober."},
	},
	{
		name: "dialogue", lang: "ru", text: "— Паром ушёл на рассвете, и никто на берегу его не видел,\n— сказал он и отвернулся к окну, за которым шёл дождь.\n— Жаль.",
		blocks: []string{"— Паром ушёл на рассвете, и никто на берегу его не видел, — сказал он и отвернулся к окну, за которым шёл дождь.", "— Жаль."},
	},
	{name: "no spaces", lang: "zh", text: strings.Repeat("雨", 30) + "\n好。", blocks: []string{strings.Repeat("雨", 30) + "好。"}},
	{name: "columns", text: "Name:\tAnna Berg\nport of call     Bergen", blocks: []string{"Name:", "Anna Berg", "port of call", "Bergen"}},
	{name: "address", text: "Harbour Office of the Northern Isles\n12 Quay Street, Second Floor\nLerwick ZE1 0AA"},
	{name: "greeting", text: "Dear Ms Berg,\nthank you for your letter, which came on Monday.\nKind regards,\nTom"},
	{name: "sentence a line", text: wrapped + "\n" + wrapped + "\nNobody cared."},
	{name: "paragraph a line", text: "Ferry lost after leaving the harbour at dawn with nobody watching\n" + strings.Repeat(wrapped+" ", 3) + "End.\n" + wrapped},
	{name: "verse", text: "The ferry left at break of day,\nThe gulls were all asleep,\nAnd no one saw it sail away."},
	{name: "chat", text: "are you coming to the harbour tonight or not\nonly if it stops raining before the evening\nok"},
	{name: "short items", text: "Rope\nbrushes\ntar."},
}

func TestTextFindsParagraphs(t *testing.T) {
	for _, layout := range layouts {
		t.Run(layout.name, func(t *testing.T) {
			want := layout.blocks
			if want == nil {
				want = strings.Split(layout.text, "\n")
			}
			for _, end := range []string{"\n", "\r\n", "\r", " \n"} {
				in := input(strings.ReplaceAll(layout.text, "\n", end))
				if layout.lang != "" {
					in.Language = layout.lang
				}
				blocks, _ := rewrite(t, format.Text, in, same)
				assert.Equal(t, want, blocks)
			}
		})
	}
}

func TestTextWrapsNewTextInTheOldFrame(t *testing.T) {
	const item = "  * The ferry left the harbour\r\n    at dawn.\r\n"
	for translation, want := range map[string]string{
		"Kurz.": "  * Kurz.\r\n",
		"Die Fähre verließ früh den Hafen, und niemand sah sie wieder.": "  * Die Fähre verließ früh den\r\n    Hafen, und niemand sah sie\r\n    wieder.\r\n",
		"Voir https://example.org/a-long/address.html":                  "  * Voir\r\n    https://example.org/a-long/address.html\r\n",
		"Le bac a-t-il quitté Brest ?":                                  "  * Le bac a-t-il quitté\r\n    Brest ?\r\n",
		strings.Repeat("雨", 13) + "。":                                   "  * " + strings.Repeat("雨", 12) + "\r\n    雨。\r\n",
	} {
		_, document := rewrite(t, format.Text, input(item), func(string) string { return translation })
		assert.Equal(t, want, document)
	}
}

func TestTextWrapsAShortParagraphLikeTheOneBefore(t *testing.T) {
	const line, folded = wrapped + "\n\n", wrapped1 + "\n" + wrapped2 + "\n\n"
	_, document := rewrite(t, format.Text, input("Short.\n\n"+folded+"Short.\n\nHeading\n\n"), func(string) string { return wrapped })
	assert.Equal(t, line+folded+folded+line, document)
}

func TestTextLetsGoOfAnEndlessParagraphBetweenSentences(t *testing.T) {
	text := strings.Repeat(wrapped1+"\n"+wrapped1+"\nit go, for all of them were still asleep in their narrow beds.\n", 1000)
	blocks, document := rewrite(t, format.Text, input(text), same)
	assert.Equal(t, text, document)
	assert.Len(t, blocks, 6)
	for _, block := range blocks {
		assert.True(t, strings.HasSuffix(block, "beds."))
	}
}
