package consistency

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/format"
	"docmt/corpus/format/formats"
)

// parse makes a document of rows such as "source | translation".
func parse(rows ...string) Document {
	var d Document
	for i, row := range rows {
		source, translation, _ := strings.Cut(row, " | ")
		d.Segments = append(d.Segments, Segment{source, translation, i + 1, i + 1})
	}
	return d
}

// summarise returns each finding as its kind, its source, and each variant with its lines.
func summarise(t *testing.T, languages Languages, documents ...Document) string {
	t.Helper()
	findings, err := Check(t.Context(), documents, languages, languages.Kinds()...)
	require.NoError(t, err)
	var parts []string
	for _, finding := range findings {
		parts = append(parts, string(finding.Kind), finding.Source)
		for _, variant := range finding.Variants {
			parts = append(parts, variant.Text)
			for _, place := range variant.Places {
				assert.True(t, strings.HasPrefix(place.Translation[place.Offset:], place.Word))
				parts = append(parts, fmt.Sprint(place.Line))
			}
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func TestCheck(t *testing.T) {
	valves := []string{
		"Open the valve. | Öffne das Ventil.", "The pump is beside the valve. | Die Pumpe ist neben dem Ventil.",
		"Clean the valves. | Reinige die Ventile.", "Open the pump. | Öffne die Pumpe.",
	}
	for name, c := range map[string]struct {
		pair, want string
		rows       []string
	}{
		"two transcriptions": {"en-ru", "name Gerald Джеральда 1 3 Геральд 2", []string{
			"I saw Gerald. | Я видел Джеральда.", "Gerald waved. | Геральд помахал.", "I went with Gerald. | Я пошёл с Джеральдом.",
		}},
		"a name left in Latin letters": {"en-ru", "name Walter Уолтера 1 Walter 2", []string{
			"I saw Walter. | Я видел Уолтера.", "Then Walter left. | Потом Walter ушёл.",
		}},
		"from Cyrillic":         {"ru-en", "name Ольга Olga 1 Olha 2", []string{"Это Ольга. | This is Olga.", "Там Ольга. | There is Olha."}},
		"in one script":         {"en-de", "name Gorbachev Gorbatschow 1 Gorbachev 2", []string{"I met Gorbachev. | Ich traf Gorbatschow.", "So Gorbachev left. | Also ging Gorbachev."}},
		"within a paragraph":    {"en-ru", "name Hannah Ханну 1 Хана 1", []string{"I saw Hannah. Then Hannah left. | Я видел Ханну. Потом Хана ушла."}},
		"cases and possessives": {"en-ru", "", []string{"I saw Sasha. | Я видел Сашу.", "I took Sasha's hand. | Я взял Сашину руку.", "Go to Sasha. | Иди к Саше."}},
		"an adjective":          {"en-ru", "", []string{"He is in London. | Он в Лондоне.", "A London bus. | Лондонский автобус."}},
		"dots on a letter":      {"en-ru", "", []string{"I saw Fyodor. | Я видел Фёдора.", "So Fyodor left. | И Федор ушёл."}},
		"a compound":            {"en-de", "", []string{"He is in Berlin. | Er ist in Berlin.", "He left East Berlin. | Er verließ Ostberlin."}},
		"part of a longer name": {"en-ru", "", []string{"He is in Boston. | Он в Бостоне.", "He reads the Boston Globe. | Он читает Boston Globe."}},
		"decomposed accents":    {"en-de", "", []string{"Ask Müller. | Frag Müller.", "Call Müller. | Ruf Mu\u0308ller."}},

		"a term":             {"en-de", "term valve Ventil 1 2 3 Klappe 5", append(valves[:4:4], "Clean the valve. | Reinige die Klappe.")},
		"a term in compound": {"en-de", "", append(valves[:4:4], "Clean the valve. | Reinige das Absperrventil.")},
		"a pronoun":          {"en-de", "", append(valves[:4:4], "Clean the valve. | Reinige es.")},

		"address": {"en-de", "address formal 1 3 informal 2", []string{
			"How can I help you? | Wie kann ich Ihnen helfen?", "Are you there? | Bist du da?", "I thank you. | Ich danke Ihnen.",
		}},
		"they is not you": {"en-de", "", []string{"They are here. | Sie sind hier.", "Are you there? | Bist du da?"}},
		"two speakers":    {"en-fr", "", []string{`"Are you there?" she said. | « Tu es là ? » dit-elle.`, `"I see you," he said. | « Je vous vois », dit-il.`}},
		"one speaker":     {"en-fr", "address formal 1 informal 1", []string{`"Are you there? I see you." | « Tu es là ? Je vous vois. »`}},
		"anyone":          {"en-ru", "", []string{"You can go. | Вы можете идти.", "You never know. | Никогда не знаешь."}},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, summarise(t, Languages{c.pair[:2], c.pair[3:]}, parse(c.rows...)))
		})
	}
}

func TestDocumentsNeedNotAgreeWithEachOther(t *testing.T) {
	first, second := parse("Did you see Gerald? | Ты видел Джеральда?"), parse("Did you see Gerald? | Вы видели Геральда?")
	assert.Empty(t, summarise(t, Languages{"en", "ru"}, first, second))
}

func TestKinds(t *testing.T) {
	assert.Equal(t, []Kind{Name, Term, Address}, Languages{"en", "ru"}.Kinds())
	assert.Equal(t, []Kind{Name}, Languages{"ru", "en"}.Kinds())
	assert.Empty(t, Languages{"en", "ja"}.Kinds())
}

func TestCheckStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Check(ctx, []Document{parse("Go. | Geh.")}, Languages{"en", "de"}, Term)
	assert.ErrorIs(t, err, context.Canceled)
}

func input(name, text string) format.Input {
	return format.Input{Name: name, Bytes: strings.NewReader(text)}
}

func TestReadLines(t *testing.T) {
	documents, err := ReadLines(input("a", "One.\nTwo.\n\nThree.\n\n\n"), input("b", "\uFEFFEins.\r\n\r\n\r\nDrei."))
	require.NoError(t, err)
	assert.Equal(t, []Document{{Segments: []Segment{{"One.", "Eins.", 1, 1}}}, {Segments: []Segment{{"Three.", "Drei.", 4, 4}}}}, documents)

	source := input("a", "One.\nTwo.\n")
	source.DocumentIDs = []string{"x", "y"}
	documents, err = ReadLines(source, input("b", "Eins.\nZwei.\n"))
	require.NoError(t, err)
	assert.Equal(t, Document{ID: "y", Segments: []Segment{{"Two.", "Zwei.", 2, 2}}}, documents[1])

	_, err = ReadLines(input("a", "One.\nTwo.\n"), input("b", "Eins.\n"))
	assert.EqualError(t, err, "a has 2 lines and b has 1, so they cannot be paired")
}

func TestRead(t *testing.T) {
	const cue, entry = "1\n00:00:01,000 --> 00:00:02,000\n", "msgid \"\"\nmsgstr \"Language: de\\n\"\n\nmsgid \"One.\"\n"
	for _, c := range []struct{ format, source, translation string }{
		{"text", "One.\n", "\n\nEins.\n"},
		{"markdown", "# *One*.\n\n    code\n", "# *Eins*.\n\n    code\n"},
		{"html", "<p><b>One</b>.</p>", "<p>Eins.</p>"},
		{"srt", cue + "One.\n", cue + "Eins.\n"},
		{"po", entry + "msgstr \"\"\n", entry + "msgstr \"Eins.\"\n"},
	} {
		t.Run(c.format, func(t *testing.T) {
			read, err := formats.ByName(c.format)
			require.NoError(t, err)
			documents, err := Read(read, input("a", c.source), input("b", c.translation))
			require.NoError(t, err)
			require.Len(t, documents, 1)
			require.Len(t, documents[0].Segments, 1)
			assert.Equal(t, "One. Eins.", documents[0].Segments[0].Source+" "+documents[0].Segments[0].Translation)
		})
	}
	_, err := Read(format.Text, input("a", "One.\n\nTwo.\n"), input("b", "Eins. Zwei.\n"))
	assert.ErrorIs(t, err, ErrUnequal)
}

func TestReadPairsCuesThatJoinDifferently(t *testing.T) {
	const film = "1\n00:00:01,000 --> 00:00:02,000\n%s\n\n2\n00:00:02,000 --> 00:00:03,000\n%s\n"
	read, err := formats.ByName("srt")
	require.NoError(t, err)
	joined, apart := fmt.Sprintf(film, "I came,", "and I saw."), fmt.Sprintf(film, "Ich kam.", "Ich sah.")
	documents, err := Read(read, input("a", joined), input("b", apart))
	require.NoError(t, err)
	assert.Equal(t, []Segment{{"I came, and I saw.", "Ich kam. Ich sah.", 3, 3}}, documents[0].Segments)
	documents, err = Read(read, input("b", apart), input("a", joined))
	require.NoError(t, err)
	assert.Equal(t, Segment{"Ich sah.", "and I saw.", 7, 3}, documents[0].Segments[1])
}

func TestPrint(t *testing.T) {
	d := parse("I saw Gerald. | Я видел Джеральда.\x1b[2J", "Gerald waved. | Геральд помахал "+strings.Repeat("ж", 60), "Ask Gerald. | Спросим Джеральда.")
	d.ID = "story"
	findings, err := Check(t.Context(), []Document{d}, Languages{"en", "ru"}, Name)
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, Print(&out, findings, "story.ru"))
	assert.Equal(t, `story.ru:2: name "Gerald" in story
  Джеральда: lines 1, 3
    Я видел [Джеральда]. [2J
  Геральд: line 2
    [Геральд] помахал `+strings.Repeat("ж", 41)+"…\n", out.String())
}

func FuzzCheck(f *testing.F) {
	f.Add("Did you see Gerald? Open the valve.", "Ты видел «Джеральда»? Откройте клапан.", "Вы видели Геральда.")
	f.Fuzz(func(t *testing.T, source, first, second string) {
		d := parse(source+" | "+first, source+" | "+second, source+" | "+first)
		for _, to := range []string{"ru", "de"} {
			summarise(t, Languages{"en", to}, d)
		}
	})
}
