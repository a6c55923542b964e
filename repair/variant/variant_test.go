package variant

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/corpus/word"
)

func russian() *Noise {
	survey := NewSurvey("ru")
	survey.Add("ты вы тебя вас он она знаешь знаете скажи скажите видел видели встал встала взял взяла ушел ушла ушли", nil, true)
	for range knownCount {
		survey.Add("Это Тоня.", nil, true)
	}
	return survey.Noise()
}

func TestEveryLanguageHasPairsOfShifts(t *testing.T) {
	require.Len(t, languages(), 3)
	for code, l := range languages() {
		assert.NotEmpty(t, l.fixed, code)
		for i, shift := range l.shifts {
			assert.Contains(t, shift.Pronouns[shift.Subject], l.shifts[i^1].Subject, code)
		}
	}
}

func TestGraftTakesOnlyVariants(t *testing.T) {
	table := russian().Table
	for _, c := range []struct{ own, other, want string }{
		{"Ты хорошо знаешь город?", "Вы знаете этот городок?", "Вы хорошо знаете город?"},
		{"Скажи правду.", "Скажите истину.", "Скажите правду."},
		{"Вчера он ушел домой.", "Вчера она ушла к себе.", "Вчера она ушла домой."},
		{"Я не знал, что ты видел.", "Я не знали, что вы видели.", "Я не знал, что вы видели."},
		{"Я жду Вас.", "Я жду тебя.", "Я жду тебя."},
		{"Там был Дрейк.", "Там стоял Дрэйк.", "Там был Дрэйк."},
		{"Я не видел 5 книг.", "Я видели 6 книги.", "Я не видел 5 книг."},
		{"Там была Маша.", "Там была Саша.", "Там была Маша."},
	} {
		assert.Equal(t, c.want, Apply(c.own, table.Graft(c.own, c.other)...))
	}
}

func TestGermanTellsPronounsByTheirCapital(t *testing.T) {
	table := NewSurvey("de").Noise().Table
	for own, want := range map[string]string{"Was machen Sie da?": "Was machst du da?", "Was machen sie da?": "Was machen sie da?"} {
		assert.Equal(t, want, Apply(own, table.Graft(own, "Was machst du hier?")...))
	}
}

func TestAShiftTakesTheWholeSentence(t *testing.T) {
	noise, random := russian(), rand.New(rand.NewPCG(1, 1))
	for own, want := range map[string]string{
		"Скажи, ты видел, как Иван ушел?": "Скажите, вы видели, как Иван ушел?",
		"Он встал, взял стул и ушел.":     "Она встала, взяла стул и ушла.",
		"Знаете, я жду вас.":              "Знаешь, я жду тебя.",
	} {
		words := word.Split(own)
		assert.Equal(t, want, Apply(own, noise.Shift(noise.Choose(words, random), words, random)))
	}
	assert.Nil(t, noise.Choose(word.Split("Иван ушел."), random))
}

func TestAddressChangesThroughoutAndOnlyForAReason(t *testing.T) {
	table := russian().Table
	const draft = "Вы знаете, я жду вас."
	mends := func(earlier, rewritten string) bool {
		return table.Mends([]string{earlier}, draft, table.Graft(draft, rewritten)[0])
	}
	assert.True(t, mends("Скажи.", "Ты знаешь, я жду тебя."))
	assert.False(t, mends("Скажи.", "Ты знаешь, я жду вас."))
	assert.False(t, mends("Скажите.", "Ты знаешь, я жду тебя."))
	assert.False(t, mends("Темно.", "Ты знаешь, я жду тебя."))
}

func TestRegister(t *testing.T) {
	for _, c := range []struct{ earlier, later, want string }{
		{"Это Кэрролл.", "Я говорил с Кэролом.", "Я говорил с Кэрроллом."},
		{"Я видел Эмили.", "Эмели ушла.", "Эмили ушла."},
		{earlier: "Это Иванов.", later: "Я у Ивановой."},
		{earlier: "Это Павел.", later: "Я жду Павла."},
		{earlier: "Это Пётр.", later: "Я жду Петра."},
		{earlier: "Это Иран.", later: "А это Ирак."},
		{earlier: "Это Таня.", later: "А это Тоня."},
		{earlier: "Лето прошло.", later: "Лито из стали."},
		{earlier: "Это Дрейк и Дрэйк.", later: "Я жду Дрэйка."},
	} {
		register, got := russian().NewRegister(), ""
		assert.Empty(t, register.Read(c.earlier))
		for _, r := range register.Read(c.later) {
			got = Apply(c.later, r.Change)
			assert.Equal(t, c.earlier, r.Earlier)
		}
		assert.Equal(t, c.want, got, c.later)
	}
}

func TestASpellingHoldsWhileItIsUsed(t *testing.T) {
	register := russian().NewRegister()
	pause := func(sentences int) {
		for range sentences {
			register.Read("Тишина.")
		}
	}
	for range 3 {
		register.Read("Это Дрейк.")
		pause(nameReach - 2)
	}
	assert.Len(t, register.Read("Это Дрэйк."), 1)
	pause(2)
	assert.Empty(t, register.Read("Это Дрэйк."))
}

func TestMisspellGivesRespellings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"Стюарт", "Эллисон", "Müller"} {
		for range 20 {
			assert.True(t, isRespelling(name, Misspell(name, random)), name)
		}
	}
}

func TestAnUnlistedLanguageLearnsItsSwaps(t *testing.T) {
	survey := NewSurvey("eo")
	for range leastSwaps {
		survey.Add("kantatu domo", []string{"kantatu domoj", "kantavo domoj"}, true)
		survey.Add("kantavo domoj", []string{"kantatu domoj", "kantavo domoj"}, true)
	}
	table := survey.Noise().Table
	assert.Equal(t, "kantavo domo", Apply("kantatu domo", table.Graft("kantatu domo", "kantavo domoj")...), "one-way swaps are no choices")
}

func TestLoss(t *testing.T) {
	survey := NewSurvey("ru")
	survey.Add("Ты видел, где Дрейк?", []string{"Вы видели, где Дрейк?"}, true)
	survey.Add("Ты здесь.", []string{"Ты здесь."}, false)
	survey.Add("Я жду тебя и Дрейка.", []string{"Я жду тебя и Дрэйка."}, false)
	survey.Add("Ты где?", []string{"Вы где?"}, true)
	assert.Equal(t, Loss{Sentences: 4, Unchanged: 1, Choices: []ChoiceLoss{{Address, 2, 1}, {Name, 1, 1}}}, survey.Loss())
}

func TestATableSurvivesJSON(t *testing.T) {
	text, err := json.Marshal(russian().Table)
	require.NoError(t, err)
	var table Table
	require.NoError(t, json.Unmarshal(text, &table))
	assert.True(t, table.Known["Тоня"])
	assert.Equal(t, "Скажите.", Apply("Скажи.", table.Graft("Скажи.", "Скажите.")...))
}

func TestGraftKeepsAllButWords(t *testing.T) {
	table := russian().Table
	sentences := rapid.Map(rapid.SliceOf(rapid.SampledFrom(strings.Fields("ты Вы он она не нет 12 два знаешь знаете видел видели Дрейк Дрэйк , ? {1}"))),
		func(words []string) string { return strings.Join(words, " ") })
	rapid.Check(t, func(t *rapid.T) {
		own := sentences.Draw(t, "own")
		before, after := strings.Fields(own), strings.Fields(Apply(own, table.Graft(own, sentences.Draw(t, "other"))...))
		require.Len(t, after, len(before))
		for i, w := range before {
			if word.NewSet("не нет 12 два , ? {1}")[w] {
				assert.Equal(t, w, after[i])
			}
		}
	})
}

func FuzzVariants(f *testing.F) {
	f.Add("Ты видел Дрейка?", "Вы видели Дрэйка, Ааааа, İİİa?")
	noise := russian()
	f.Fuzz(func(t *testing.T, own, other string) {
		register, random := noise.NewRegister(), rand.New(rand.NewPCG(1, 1))
		register.Read(other)
		changes := noise.Graft(own, other)
		for _, r := range register.Read(own) {
			changes = append(changes, r.Change)
		}
		assert.Len(t, word.Split(Apply(own, changes...)), len(word.Split(own)))
		if stem := noise.RepeatedName([]string{other}, word.Split(own), random); stem != "" {
			assert.NotEmpty(t, Misspell(stem, random))
		}
	})
}
