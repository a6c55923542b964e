package metrics

// Settings configure all metrics at once, for callers that choose them by name.
type Settings struct {
	Language  string    // of the translations; picks the stemmer
	Tokenizer Tokenizer // of BLEU, the length ratio and METEOR
	Lowercase bool      // in BLEU and chrF
	Smoothing Smoothing
	TER       TER
}

// All returns every metric, in the order of a table's columns.
func (s Settings) All() []Metric {
	bleu := BLEU{Tokenizer: s.Tokenizer, Lowercase: s.Lowercase, Smoothing: s.Smoothing}
	return []Metric{
		bleu,
		ChrF{Lowercase: s.Lowercase},
		ChrF{Lowercase: s.Lowercase, Words: true},
		s.TER,
		HTER{s.TER},
		CharacTER{},
		METEOR{Tokenizer: s.Tokenizer, Language: s.Language},
		LengthRatio{Tokenizer: s.Tokenizer},
		DocumentBLEU{bleu},
		Repetition{Language: s.Language},
	}
}

// Metric returns the metric with a key, in any letter case.
func (s Settings) Metric(key string) (Metric, error) {
	i, err := parseChoice[int]("metric", key, Keys())
	if err != nil {
		return nil, err
	}
	return s.All()[i], nil
}

// Keys lists the key of every metric.
func Keys() []string {
	var keys []string
	for _, m := range (Settings{}).All() {
		keys = append(keys, m.Info().Key)
	}
	return keys
}
