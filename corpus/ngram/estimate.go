package ngram

// Counter gathers the text that a Model is estimated from. Its zero value is ready to use.
type Counter struct {
	runs map[key]counts
}

// counts describes a run of words.
type counts struct {
	// count is how often a trigram occurs, or after how many different words a shorter n-gram does.
	count uint32
	// total sums the counts of the n-grams that continue the run, and kinds is their number.
	total, kinds uint32
	length       uint8
	context      key
}

// Add counts a sentence.
func (c *Counter) Add(sentence []Word) {
	if c.runs == nil {
		c.runs = map[key]counts{}
	}
	h := sentenceStart
	for _, w := range sentence {
		c.count(h, w)
		h = h.then(w)
	}
	c.count(h, End)
}

func (c *Counter) count(h history, w Word) {
	var ngrams, contexts [order]key
	ngrams[0] = key(0).after(w)
	for n, earlier := range h {
		ngrams[n+1], contexts[n+1] = ngrams[n].after(earlier), contexts[n].after(earlier)
	}
	for n, isNew := order-1, true; n >= 0 && isNew; n-- {
		ngram, context := c.runs[ngrams[n]], c.runs[contexts[n]]
		ngram.count, ngram.length, ngram.context = ngram.count+1, uint8(n+1), contexts[n]
		context.total, context.length = context.total+1, uint8(n)
		if isNew = ngram.count == 1; isNew {
			context.kinds++
		}
		c.runs[ngrams[n]], c.runs[contexts[n]] = ngram, context
	}
}

// Model estimates a model from the sentences so far. With none, every word is equally likely.
func (c *Counter) Model() *Model {
	discounts := c.discounts()
	backoff := func(run counts) float32 {
		if run.total == 0 {
			return 1
		}
		return discounts[run.length] * float32(run.kinds) / float32(run.total)
	}
	m := &Model{entries: make(map[key]entry, len(c.runs)), unigram: float64(backoff(c.runs[0]))}
	for k, run := range c.runs {
		e := entry{backoff: backoff(run)}
		if run.count > 0 {
			e.own = (float32(run.count) - discounts[run.length-1]) / float32(c.runs[run.context].total)
		}
		m.entries[k] = e
	}
	m.start.history = sentenceStart
	var k key
	for n, w := range sentenceStart {
		k = k.after(w)
		m.start.backoffs[n] = backoff(c.runs[k])
	}
	return m
}

// discounts is Ney's estimate for each order, from the n-grams counted once and twice.
// One more of each keeps it between 0 and 1 for any text.
func (c *Counter) discounts() (discounts [order]float32) {
	var counted [order][2]int
	for _, run := range c.runs {
		if run.count == 1 || run.count == 2 {
			counted[run.length-1][run.count-1]++
		}
	}
	for n, times := range counted {
		once, twice := float32(times[0]+1), float32(times[1]+1)
		discounts[n] = once / (once + 2*twice)
	}
	return discounts
}
