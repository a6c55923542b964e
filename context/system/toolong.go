package system

import "fmt"

// TooLongError says that a sentence, or a translation of it, is more than a model can take.
type TooLongError struct {
	// Source is the whole sentence, by which a caller can find its place.
	Source        string
	Tokens, Limit int
}

func (e *TooLongError) Error() string {
	return fmt.Sprintf("the text that starts %.40q has %d tokens, which with its end and prompt is over the model's limit of %d",
		e.Source, e.Tokens, e.Limit)
}
