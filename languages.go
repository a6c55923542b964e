package docmt

// Languages returns the codes that the translator reads and writes: those of its options, or else
// its model's own.
func (t *Translator) Languages() (from, to string) { return t.options.From, t.options.To }
