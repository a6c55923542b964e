package dataset

import (
	"errors"
	"fmt"
	"iter"
)

var errStopped = errors.New("stopped")

// inStep passes the rows of two files to emit side by side. Blank rows may follow the end of
// either; any other row after it is an error.
func inStep(paths [2]string, first, second rows, emit func(a, b row) error) error {
	var secondErr error
	next, stop := iter.Pull(func(yield func(row) bool) {
		secondErr = second(func(r row) error {
			if !yield(r) {
				return errStopped
			}
			return nil
		})
	})
	defer stop()
	var last [2]int
	leftOver := func(longer int, r row) error {
		if r.blank() {
			return nil
		}
		return fmt.Errorf("%s and %s part at line %d of %s: %s ends after line %d",
			paths[0], paths[1], r.line, paths[longer], paths[1-longer], last[1-longer])
	}
	err := first(func(a row) error {
		b, ok := next()
		switch {
		case ok:
			last = [2]int{a.line, b.line}
			return emit(a, b)
		case secondErr != nil:
			return secondErr
		}
		return leftOver(0, a)
	})
	for err == nil {
		b, ok := next()
		if !ok {
			return secondErr
		}
		err = leftOver(1, b)
	}
	return err
}

// joinSides refuses paired files at the first line where their documents differ.
func (p part) joinSides(source, target rows, options Options) rows {
	paths := [2]string{p.main.path, p.target.path}
	bothMarked := p.main.format != Lines && p.target.format != Lines
	blanksCut := p.main.format == Lines && p.target.format == Lines && p.idPath == "" && options.Boundaries != None
	return func(emit func(row) error) error {
		return inStep(paths, source, target, func(a, b row) error {
			if blanksCut && a.blank() != b.blank() {
				return blankOnOneSide(paths, a)
			}
			if bothMarked && (a.opens != b.opens || a.documentID != b.documentID) {
				return fmt.Errorf("%s and %s part at lines %d and %d: the first %s, the second %s",
					paths[0], paths[1], a.line, b.line, a.place(), b.place())
			}
			if p.main.format == Lines {
				a.opens, a.documentID = b.opens, b.documentID
			}
			a.text[targetSide] = b.text[0]
			return emit(a)
		})
	}
}

func blankOnOneSide(paths [2]string, source row) error {
	blank := paths[targetSide]
	if source.blank() {
		blank = paths[sourceSide]
	}
	return fmt.Errorf("%s and %s part at line %d, which is blank only in %s "+
		"(if the files hold independent pairs and some are incomplete, give --boundaries none)", paths[0], paths[1], source.line, blank)
}

func (r row) place() string {
	if r.opens {
		return fmt.Sprintf("starts document %q", r.documentID)
	}
	return fmt.Sprintf("is inside document %q", r.documentID)
}

// joinIDs starts a document wherever the file of ids changes.
func (p part) joinIDs(text, ids rows) rows {
	return func(emit func(row) error) error {
		var runs idRuns
		return inStep([2]string{p.main.path, p.idPath}, text, ids, func(r, id row) error {
			if !id.blank() {
				runs.mark(&r, id.text[0])
			} else if !r.blank() {
				return lineError(p.idPath, id.line, "no document id for line %d of %s", r.line, p.main.path)
			}
			return emit(r)
		})
	}
}
