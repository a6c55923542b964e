package markup_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"docmt/corpus/format"
	"docmt/corpus/format/formattest"
	"docmt/corpus/format/markup"
	"docmt/internal/testenv"
)

var translatedAttributes = strings.Fields("alt title placeholder aria-label content value label lang xml:lang")

// outline writes the tree that a browser builds, with the text of code and none other.
func outline(n *html.Node, inCode bool, anyOrder bool) string {
	inCode = inCode || slices.Contains(strings.Fields("code pre script style"), n.Data) && n.Type == html.ElementNode
	if n.Type == html.TextNode && !inCode {
		return ""
	}
	name := strings.Fields(n.Data)
	for _, a := range n.Attr {
		if !slices.Contains(translatedAttributes, a.Key) {
			name = append(name, a.Key+"="+a.Val)
		}
	}
	var children []string
	for child := range n.ChildNodes() {
		children = append(children, outline(child, inCode, anyOrder))
	}
	if anyOrder {
		slices.Sort(children)
	}
	return "<" + strings.Join(name, " ") + ">" + strings.Join(children, "") + "</>"
}

func parseHTML(document []byte) *html.Node {
	root, err := html.ParseWithOptions(bytes.NewReader(document), html.ParseOptionEnableScripting(false))
	if err != nil {
		return &html.Node{Data: err.Error()}
	}
	return root
}

func htmlStructure(document []byte) any { return outline(parseHTML(document), false, false) }

var gfm = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))

func render(markdown []byte) []byte {
	var page bytes.Buffer
	if err := gfm.Convert(markdown, &page); err != nil {
		return []byte(err.Error())
	}
	return page.Bytes()
}

func markdownStructure(document []byte) any { return htmlStructure(render(document)) }

type example struct {
	Markdown string `json:"markdown"`
	HTML     string `json:"html"`
	Number   int    `json:"example"`
}

func commonMark(t *testing.T) []example {
	t.Helper()
	stored, err := os.ReadFile(testenv.Shared(t, "formats/markdown/commonmark-spec.json"))
	require.NoError(t, err)
	var examples []example
	require.NoError(t, json.Unmarshal(stored, &examples))
	require.Len(t, examples, 652)
	return examples
}

func TestCommonMarkExamples(t *testing.T) {
	for _, e := range commonMark(t) {
		t.Run(fmt.Sprint(e.Number), func(t *testing.T) {
			formattest.Check(t, markup.Markdown, []byte(e.Markdown), markdownStructure)
			formattest.Check(t, markup.Markdown, []byte(strings.ReplaceAll(e.Markdown, "\n", "\r\n")), markdownStructure)
			formattest.Check(t, markup.HTML, []byte(e.HTML), htmlStructure)

			in := formattest.Input([]byte(e.Markdown))
			in.Notes = func(note format.Note) { assert.NotContains(t, note.Message, "not translated") }
			formattest.Texts(t, markup.Markdown, in)
		})
	}
}

func reverseWords(sentence string) string {
	words := strings.Fields(sentence)
	slices.Reverse(words)
	return strings.Join(words, " ")
}

// Translations that move words about, glue them together or lose them put delimiters where
// Markdown would not read them.
func TestCommonMarkExamplesKeepTheirElementsInAnyTranslation(t *testing.T) {
	for _, e := range commonMark(t) {
		for _, translate := range []func(string) string{
			reverseWords,
			func(s string) string { return "„" + strings.ReplaceAll(s, " ", "") + "“x" },
			func(string) string { return "1. [foo] `a` _b_ \\" },
		} {
			got, err := formattest.Translate(markup.Markdown, formattest.Input([]byte(e.Markdown)), translate)
			require.NoError(t, err)
			assert.Equal(t, outline(parseHTML(render([]byte(e.Markdown))), false, true), outline(parseHTML(render(got)), false, true), "example %d: %q became %q", e.Number, e.Markdown, got)
		}
	}
}

func TestSamples(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(testenv.Shared(t, "formats/html"), "*.html"))
	require.NoError(t, err)
	for _, path := range append(pages, testenv.Shared(t, "formats/markdown/commonmark-README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			stored, err := os.ReadFile(path)
			require.NoError(t, err)
			if filepath.Ext(path) == ".md" {
				formattest.Check(t, markup.Markdown, stored, markdownStructure)
			} else {
				formattest.Check(t, markup.HTML, stored, htmlStructure)
			}
		})
	}
}

// change is a document with what it becomes when each sentence is written in capitals.
type change struct{ name, source, want string }

func checkChanges(t *testing.T, read format.Format, changes []change) {
	t.Helper()
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			got, err := formattest.Translate(read, formattest.Input([]byte(c.source)), func(sentence string) string {
				return strings.ReplaceAll(strings.ToUpper(sentence), "UE", "Ü")
			})
			require.NoError(t, err)
			assert.Equal(t, c.want, string(got))
		})
	}
}

var htmlChanges = []change{
	{"fragment", "<b>Hi</b> there &amp; blue", "<b>HI</b> THERE &amp; BLÜ"},
	{"attributes", `<p title='it&#39;s'>A <img alt=cat src=cat.png> <a href="x" TITLE="a &quot;b&quot;">b</a>`, `<p title='IT&#39;S'>A <img alt="CAT" src=cat.png> <a href="x" TITLE="A &quot;B&quot;">B</a>`},
	{"head", `<html><meta charset=utf-8><meta name="description" content="blue"><title>a < b</title>`, `<html lang="de"><meta charset=utf-8><meta name="description" content="BLÜ"><title>A &lt; B</title>`},
	{"languages", `<html lang="en-US"><p lang=en>say <i lang="fr">oui</i>`, `<html lang="de"><p lang=de>SAY <i lang="fr">oui</i>`},
	{"code", "<p>use <code>a <b>b</b></code></p><pre>c</pre><script>d<e</script><style>f</style><noscript><p>g</p></noscript>", "<p>USE <code>a <b>b</b></code></p><pre>c</pre><script>d<e</script><style>f</style><noscript><p>G</p></noscript>"},
	{"translate", `<ul><li translate=no title=t>a <b translate=yes>b</b><li>c <i class="x notranslate">d</i></ul>`, `<ul><li translate=no title=t>a <b translate=yes>B</b><li>C <i class="x notranslate">d</i></ul>`},
	{"forms", `<input type=submit value="go"><input value="x" placeholder="name"><textarea>y</textarea>`, `<input type=submit value="GO"><input value="x" placeholder="NAME"><textarea>y</textarea>`},
	{"layout", "<p>\n  one<br>\n  Two\n  three\n</p>\n<a>x</a>\n<a>y</a>", "<p>\n  ONE<br>\n  TWO THREE\n</p>\n<a>X</a>\n<a>Y</a>"},
	{"templates", `{% if a > 1 %}hi {{ user.name }}{% endif %} <?php echo 1 ?>`, `{% if a > 1 %}HI {{ user.name }}{% endif %} <?php echo 1 ?>`},
	{"misnested", "<b>a <i>b</b> c</i> <a href=x><h2>d</h2></a>", "<b>A <i>B</b> C</i> <a href=x><h2>D</h2></a>"},
	{"no encoding", "<!doctype html><p>blue", "<!doctype html><p>BL&#220;"},
	{"other encoding", "<meta charset=\"windows-1252\"><p>caf\xE9", `<meta charset="utf-8"><p>CAFÉ`},
	{"byte order mark", "\uFEFF<!doctype html><p>blue", "\uFEFF<!doctype html><p>BLÜ"},
	{"XHTML", `<?xml version="1.0" encoding="UTF-8"?><script src="a"/><p>b<br/></p>`, `<?xml version="1.0" encoding="UTF-8"?><script src="a"/><p>B<br/></p>`},
}

func TestHTML(t *testing.T) { checkChanges(t, markup.HTML, htmlChanges) }

var markdownChanges = []change{
	{"front matter", "---\ntitle: a\n---\n# b {#c}\n", "---\ntitle: a\n---\n# B {#c}\n"},
	{"code", "run `go` or\n\n    x\n\n```sh\ny\n```\n", "RUN `go` OR\n\n    x\n\n```sh\ny\n```\n"},
	{"links", "see [a *b*](u \"t\"), <http://a.b> or www.c.de/e_f\n", "SEE [A *B*](u \"T\"), <http://a.b> OR www.c.de/e_f\n"},
	{"references", "[a] and [b][] and ![a]\n\n[a]: /u 'title'\n[b]: /v\n[//]: # (note)\n", "[A][a] AND [B][b] AND ![A][a]\n\n[a]: /u 'TITLE'\n[b]: /v\n[//]: # (note)\n"},
	{"table", "| a | b \\| c |\n|---|---|\n| `d` | ~~e~~ f |\n", "| A | B \\| C |\n|---|---|\n| `d` | ~~E~~ F |\n"},
	{"tasks", "- [x] done\n- [ ] open\n", "- [x] DONE\n- [ ] OPEN\n"},
	{"footnotes", "one[^a] two.[^b]\n\n[^a]: note\n[^unused]: other\n", "ONE[^a] TWO.[^b]\n\n[^a]: NOTE\n[^unused]: OTHER\n"},
	{"few escapes", "2 * 3 in snake_case [1] at AT&T, \\$5\n", "2 * 3 IN SNAKE_CASE [1] AT AT&T, \\$5\n"},
	{"wrapped", "> the ferry left the harbour at dawn and nobody\r\n> saw\r\n> it go. It was\r\n> late.\r\n> Next one.\r\n", "> THE FERRY LEFT THE HARBOUR AT DAWN AND NOBODY\r\n> SAW IT GO. IT WAS LATE.\r\n> NEXT ONE.\r\n"},
	{"short lines", "**From:** me\n**To:** you  \nBye\r\rold mac\r", "**FROM:** ME\n**TO:** YOU  \nBYE\r\rOLD MAC\r"},
	{"admonitions", "> [!NOTE]\n> mind it\n\n:::tip\nso :smile:\n:::\n", "> [!NOTE]\n> MIND IT\n\n:::tip\nSO :smile:\n:::\n"},
	{"formulas", "if $a_i*b*c$ is {{< ref \"x\" >}}, pay $5 or $6\n\n$$\nx\n$$\n", "IF $a_i*b*c$ IS {{< ref \"x\" >}}, PAY $5 OR $6\n\n$$\nx\n$$\n"},
	{"definitions", "[TOC]\n\nterm\n: its sense\n: another\n", "[TOC]\n\nTERM\n: ITS SENSE\n: ANOTHER\n"},
	{"underlined table", "a | b\n-|-\nc | d\n===\nmore\n", "A | B\n-|-\nC | D\n===\nMORE\n"},
	{"formula in a paragraph", "let\n$$\na\n=\n- b\n$$\nhold\n", "LET\n$$\na\n=\n- b\n$$\nHOLD\n"},
	{"dollars in code", "```\n$$\n```\na\n```\n$$\n```\n", "```\n$$\n```\nA\n```\n$$\n```\n"},
	{"highlighted", "a\r\n{% highlight c %}\r\nb\r\n\r\nc\r\n{% endhighlight %}\r\nd", "A\r\n{% highlight c %}\r\nb\r\n\r\nc\r\n{% endhighlight %}\r\nD"},
	{"HTML", "a <kbd>b</kbd> <b title=\"c\">d</b> <code>\n\n> <p>e\n> f</p>\n\n<div translate=\"no\">\n\ng\n\n</div>\n\nh\n", "A <kbd>b</kbd> <b title=\"C\">D</b> <code>\n\n> <p>E F</p>\n\n<div translate=\"no\">\n\ng\n\n</div>\n\nH\n"},
}

func TestMarkdown(t *testing.T) { checkChanges(t, markup.Markdown, markdownChanges) }

func TestMarkdownIsWrittenInThePlainestFormThatWorks(t *testing.T) {
	for source, c := range map[string]struct{ translation, want string }{
		"a b":                   {"1. *x* <y>", `1\. \*x\* \<y>`},
		"# a":                   {"1. x #", `# 1. x \#`},
		"a | b\n-|-":            {"# x", "\\# x | # x\n-|-"},
		"_one_ two":             {"one字", "*one*字"},
		"**one** two":           {"eins", "**eins**"},
		"**a** b _c_":           {"x", "<strong>x</strong><em></em>"},
		"see http://a.de/b now": {"die {1}-Seite", "die <http://a.de/b>-Seite"},
		"go [home](u) now":      {"los!home", `los\![home](u)`},
	} {
		got, err := formattest.Translate(markup.Markdown, formattest.Input([]byte(source)), func(string) string { return c.translation })
		require.NoError(t, err)
		assert.Equal(t, strings.TrimSpace(c.want), string(got))
	}
}

func sentencesOf(t *testing.T, read format.Format, source string) (sentences []string) {
	t.Helper()
	_, err := formattest.Translate(read, formattest.Input([]byte(source)), func(sentence string) string {
		sentences = append(sentences, sentence)
		return sentence
	})
	require.NoError(t, err)
	return sentences
}

func TestSentencesReachTheSystemWhole(t *testing.T) {
	assert.Equal(t, []string{"Home", "About us", "A bold word and {1} go on here.", "Street", "Town"},
		sentencesOf(t, markup.HTML, "<a>Home</a> <a>About us</a><p>A <b>bold</b> word<sup><a>[1]</a></sup> and\n<code>x</code> go<br>on here.<p>Street<br>Town"))
	assert.Equal(t, []string{"Logo", "A bold link and {1} go on.", "Cell"},
		sentencesOf(t, markup.Markdown, "![Logo](l.png)\n\nA **bold** [link](u)[^1] and\n`x` go on.\n\n| Cell | 1 |\n|-|-|\n"))
}

func TestLabelsAreApartAndSentencesAreNot(t *testing.T) {
	for source, want := range map[string][]string{
		`<a>Home</a> | <a>about us</a>`:                                    {"Home", "|", "about us"},
		`<span>Fresh bread</span><span>$4</span><b>New</b>`:                {"Fresh bread", "$4", "New"},
		"<a><span>\n  Our story\n  </span> <time>May 5</time></a>":         {"Our story", "May 5"},
		`<span>I met </span><span>Anna</span>`:                             {"I met Anna"},
		`<span>We</span> <span>love</span> <span>Rome</span>`:              {"We love Rome"},
		`<span>T</span><span>HE END</span>`:                                {"THE END"},
		`<b>Hello</b> <i>Anna</i>`:                                         {"Hello Anna"},
		`We saw <span><span>New</span> <span>York</span></span> from here`: {"We saw New York from here"},
	} {
		assert.Equal(t, want, sentencesOf(t, markup.HTML, source), source)
	}
}

func TestAPageTurnsRoundForItsNewLanguage(t *testing.T) {
	for _, c := range []struct{ from, to, source, want string }{
		{"en", "ar", `<html><p dir=ltr><code dir=ltr>`, `<html lang="ar" dir="rtl"><p dir=rtl><code dir=ltr>`},
		{"he", "en", `<html lang=he dir="RTL"><p dir=auto><p dir=ltr>`, `<html lang=en dir="ltr"><p dir=auto><p dir=ltr>`},
		{"en", "de", `<html lang=en><p dir=rtl>`, `<html lang=de><p dir=rtl>`},
	} {
		in := formattest.Input([]byte(c.source))
		in.Language, in.TargetLanguage = c.from, c.to
		assert.Equal(t, c.want, string(formattest.Pseudo(t, markup.HTML, in)))
	}
}

func TestBlocksAndNotesHaveTheirLines(t *testing.T) {
	in := formattest.Input([]byte("# Use\r\n\r\nSee [a](#use) and [b](#use).\r\n"))
	var notes []string
	var lines []int
	in.Notes = func(note format.Note) { notes = append(notes, note.String()) }
	for block, err := range markup.Markdown(in) {
		require.NoError(t, err)
		lines = append(lines, block.Line)
	}
	assert.Equal(t, []int{1, 3, 0}, lines)
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0], "sample: line 3: check links such as #use")
}

type endlessLine struct{}

func (endlessLine) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte("a"), len(p))), nil
}

func TestLimits(t *testing.T) {
	many := func(text string) io.Reader { return strings.NewReader("a\n\n" + strings.Repeat(text, 30_000)) }
	for _, c := range []struct {
		read  format.Format
		bytes io.Reader
		want  string
	}{
		{markup.HTML, endlessLine{}, "sample: is larger than the limit of 64 MiB"},
		{markup.HTML, many("<div>"), "sample: line 3: is nested more deeply than the limit of 256"},
		{markup.Markdown, strings.NewReader(strings.Repeat("\n", 1_000_001)), "sample: has more than the limit of 1000000 lines, blocks, cells and marks"},
		{markup.Markdown, strings.NewReader(strings.Repeat("\n", 999_000) + strings.Repeat("*a* ", 1000)), "sample: line 999001: has more than the limit"},
		{markup.Markdown, many(">"), "sample: line 3: is nested more deeply"},
		{markup.Markdown, many("- 1. "), "nested more deeply"},
		{markup.Markdown, many("<b>"), "more markup than the limit"},
		{markup.Markdown, strings.NewReader(strings.Repeat("*", 600) + "a" + strings.Repeat("*", 600)), "nested more deeply"},
		{markup.Markdown, many("*a_ "), "sample: line 3: a paragraph has more markup than the limit"},
		{markup.Markdown, many("[a]: b\n"), "larger than the limit of 20000 lines"},
		{markup.Markdown, strings.NewReader(strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + strings.Repeat("\nb", 2000)), "cells"},
	} {
		in := formattest.Input(nil)
		in.Bytes = c.bytes
		_, err := formattest.Translate(c.read, in, strings.ToUpper)
		assert.ErrorContains(t, err, c.want)
	}
}

var otherEncoding = regexp.MustCompile(`(?i)charset|encoding`)

func fuzz(f *testing.F, read format.Format, seeds []change) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, translate := range []func(string) string{formattest.PseudoSentence, reverseWords} {
			if _, err := formattest.Translate(read, formattest.Input([]byte(source)), translate); err != nil {
				return
			}
		}
		if utf8.ValidString(source) && !otherEncoding.MatchString(source) {
			require.Equal(t, source, string(formattest.Identity(t, read, formattest.Input([]byte(source)))))
		}
	})
}

func FuzzHTML(f *testing.F) { fuzz(f, markup.HTML, htmlChanges) }

func FuzzMarkdown(f *testing.F) { fuzz(f, markup.Markdown, markdownChanges) }

func BenchmarkSamples(b *testing.B) {
	for name, read := range map[string]format.Format{"markdown/commonmark-README.md": markup.Markdown, "html/readability-v8-blog.html": markup.HTML} {
		sample, err := os.ReadFile(testenv.Shared(b, "formats/"+name))
		require.NoError(b, err)
		for _, megabytes := range []int{1, 10} {
			document := bytes.Repeat(append(sample, '\n'), megabytes*1e6/len(sample))
			b.Run(fmt.Sprint(name, "/", megabytes, "MB"), func(b *testing.B) {
				for b.Loop() {
					_, err := formattest.Translate(read, formattest.Input(document), strings.ToUpper)
					require.NoError(b, err)
				}
			})
		}
	}
}
