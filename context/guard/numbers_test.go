package guard

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNumbersKeepTheirValue(t *testing.T) {
	for _, c := range []struct {
		from, to, input, output string
		// mended is empty if output is to stay.
		mended string
		lost   []string
	}{
		{"en", "de", "Pay 1,234.50 now", "Zahle 1.234.50 jetzt", "Zahle 1.234,50 jetzt", nil},
		{"en", "de", "1,234 and 2,500", "1,234 und 2,500", "1.234 und 2.500", nil},
		{"en", "fr", "3.125 or 35", "3.125 ou 3,5", "3.125 ou 35", nil},
		{"en", "fr", "1,234", "1,234", "1\u00A0234", nil},
		{"de", "en", "1.500 Tonnen", "1.500 tonnes", "1,500 tonnes", nil},
		{"en", "de", "1,234.50 or 20,000", "1.234,5 oder 20 000", "", nil},
		{"en", "de", "250.000, 384.091 or 3.125", "250.000, 384.091 oder 3,125", "", nil},
		{"en", "ru", "384.091 cars", "384 091 машина", "", nil},
		{"en", "de", "0.125 or 1234.567", "0125 oder 1.234.567", "0,125 oder 1234,567", nil},
		{"de", "en", "3,125 Meter", "3,125 metres", "3.125 metres", nil},
		{"en", "de", "On May 5 100 people came", "Am 5. Mai kamen 100 Leute", "", nil},
		{"en", "de", "Made in 2024", "2024 gemacht 2024", "", []string{"2024"}},
		{"en", "de", "Python 3.11.2 and 3.8", "Python 3.11.2 und 3.8", "", nil},
		{"en", "de", "at 5:00 pm or 10.30 pm", "um 17 Uhr oder 22:30 Uhr", "", nil},
		{"en", "de", "on 3/4/2020", "am 04.03.2020", "", nil},
		{"en", "de", "the 1990s and 2018-19", "die 90er und 2018-2019", "", nil},
		{"en", "de", "3 cats, twenty dogs", "drei Katzen, Hunde", "", nil},
		{"en", "de", "X1 has twenty", "X1 hat 20", "", nil},
		{"en", "zh", "1.5 million", "150万", "", nil},
		{"", "", "1,234", "1.243", "", nil},
		{"en", "de", "in 1999", "im Jahr 1990", "", []string{"1999"}},
		{"en", "de", "45 of 100", "54 von 100", "", []string{"45"}},
		{"en", "de", "12,500 people", "Menschen", "", []string{"12,500"}},
		{"en", "de", "12,500 people", "12, 500 Menschen", "", []string{"12,500"}},
	} {
		mended, lost := guarded(nil, c.from, c.to).numbers().mend(c.input, c.output)
		if c.mended == "" {
			c.mended = c.output
		}
		assert.Equal(t, c.mended, mended, c.input)
		assert.Equal(t, c.lost, lost, c.input)
	}
}

func TestAChangedNumberIsHiddenAndLocalised(t *testing.T) {
	model := phrasebook(map[string]string{
		"We sold 12,345.6 tons in 2020.": "Wir verkauften 2020 12.346 Tonnen.",
		"We sold X1 tons in 2020.":       "Wir verkauften 2020 X1 Tonnen.",
	})
	assert.Equal(t, "Wir verkauften 2020 12.345,6 Tonnen.", bestText(t, guarded(model, "en", "de"), "We sold 12,345.6 tons in 2020."))
}
