package made

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
)

func makeOf(t *testing.T, maker Maker, to string, rows ...string) []corpus.Document {
	t.Helper()
	options := Options{To: to, Most: 10}
	var text corpus.Document
	for _, row := range rows {
		source, target, parallel := strings.Cut(row, "|")
		if text.Source = append(text.Source, source); parallel {
			options.From, text.Target = "en", append(text.Target, target)
		}
	}
	documents, err := maker(func(visit func(corpus.Document) error) error { return visit(text) }, options)
	require.NoError(t, err)
	for _, d := range documents {
		assert.Contains(t, text.Source, d.Source[0], "the context is real text")
	}
	return documents
}

// seconds returns the second sentence of each example made from rows of "source|target" or "target".
func seconds(t *testing.T, to string, rows ...string) (found []string) {
	t.Helper()
	for _, d := range makeOf(t, Pronouns, to, rows...) {
		second := d.Source[1]
		if d.Target != nil {
			second += "|" + d.Target[1]
		}
		found = append(found, second)
	}
	return found
}

func TestPronounsFollowGenderAndCase(t *testing.T) {
	assert.ElementsMatch(t, []string{"It fell.|Er fiel um.", "I repaired it.|Ich habe ihn repariert.", "It flickers.|Sie flackert."}, seconds(t, "de",
		"The table fell.|Der Tisch fiel um.", "I repaired the table.|Ich habe den Tisch repariert.", "I sit at the table.|Ich sitze an dem Tisch.",
		"I have a lamp.|Ich habe eine Lampe.", "The lamp flickers.|Die Lampe flackert.", "The lamp of my aunt.|Die Lampe meiner Tante."))
}

func TestFrenchPronounsMoveAndElide(t *testing.T) {
	assert.ElementsMatch(t, []string{"Je crois qu'elle est ouverte.", "Je vais la fermer.", "Elles sont lourdes."}, seconds(t, "fr",
		"Voici une porte.", "Je crois que la porte est ouverte.", "Je vais fermer la porte.", "Les portes sont lourdes.", "Il y a deux portes."))
}

func TestNounOfUnknownGenderMakesNothing(t *testing.T) {
	assert.Empty(t, seconds(t, "fr", "L'arbre est grand.", "L'arbre est mort."))
}

func TestAddressIsBalancedAndNeverMixed(t *testing.T) {
	informal := []string{"Ты здесь?", "Я тебя вижу.", "Это твой дом.", "Что с тобой?"}
	documents := makeOf(t, Address, "ru", append([]string{"Я вас вижу.", "Это ваш дом.", "Идёт дождь."}, informal...)...)
	informals := 0
	for _, d := range documents {
		assert.NotEqual(t, d.Source[0], d.Source[1])
		assert.Equal(t, slices.Contains(informal, d.Source[0]), slices.Contains(informal, d.Source[1]), d.Source)
		if slices.Contains(informal, d.Source[0]) {
			informals++
		}
	}
	assert.Len(t, documents, 8)
	assert.Equal(t, 4, informals)
}

func TestOtherLanguagesAreRefused(t *testing.T) {
	_, err := Pronouns(nil, Options{To: "fi"})
	assert.ErrorContains(t, err, "only in de and fr")
	_, err = Address(nil, Options{To: "en"})
	assert.ErrorContains(t, err, `address of "en"`)
}
