// Package tokens keeps tokenised corpora in memory-mapped files, so that a corpus is tokenised
// once and may be larger than memory.
package tokens

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/internal/atomicfile"
)

const lockPoll = 100 * time.Millisecond

// Encoder turns text into token ids. It must be safe for concurrent use.
type Encoder interface {
	Encode(text string) []int32
}

// Tokenizer encodes the two sides of a corpus. Monolingual text needs only Source.
type Tokenizer struct {
	Source, Target Encoder
	// Pair, unless it is nil, takes their place, for numbers that depend on both sides.
	Pair func(d corpus.Document, sentence int) (source, target []int32)
	// Fingerprint must differ between tokenizers that can give different ids.
	Fingerprint string
}

// Load opens the tokens of a corpus in the cache folder dir, making them first if they are
// missing or damaged. Of several processes that want the same tokens, one makes them.
func Load(ctx context.Context, dir string, text *dataset.Corpus, tokenizer Tokenizer) (*Corpus, error) {
	e, err := locate(dir, text, tokenizer)
	if err != nil {
		return nil, err
	}
	if tokens, err := open(e.path()); err == nil {
		return tokens, nil
	}
	return e.openOrBuild(ctx)
}

// entry is the cache's folder for one corpus and tokenizer.
type entry struct {
	folder      string
	text        *dataset.Corpus
	fingerprint string
	tokenizer   Tokenizer
}

func locate(dir string, text *dataset.Corpus, tokenizer Tokenizer) (entry, error) {
	if tokenizer.Fingerprint == "" || tokenizer.Source == nil || text.Parallel() && tokenizer.Target == nil {
		return entry{}, errors.New("a tokenizer needs a fingerprint and an encoder for each side")
	}
	fingerprint, err := text.Fingerprint()
	key := sha256.Sum256(fmt.Appendf(nil, "%s %s %s", magic, fingerprint, tokenizer.Fingerprint))
	return entry{filepath.Join(dir, fmt.Sprintf("%x", key[:16])), text, fingerprint, tokenizer}, err
}

func (e entry) path() string { return filepath.Join(e.folder, "tokens") }

func (e entry) openOrBuild(ctx context.Context) (*Corpus, error) {
	if err := os.MkdirAll(filepath.Dir(e.folder), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(e.folder + ".lock")
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Close() }() // the lock ends with the process at the latest

	switch tokens, err := open(e.path()); {
	case err == nil:
		return tokens, nil
	case errors.Is(err, errDamaged):
		zerolog.Ctx(ctx).Warn().Msgf("%v: making it again", err)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	if err := e.build(ctx); err != nil {
		return nil, errors.Join(err, os.RemoveAll(e.folder))
	}
	return open(e.path())
}

func (e entry) build(ctx context.Context) error {
	zerolog.Ctx(ctx).Info().Msgf("tokenising %s", e.text.Name)
	// A killed process leaves its unfinished files here.
	if err := errors.Join(os.RemoveAll(e.folder), os.Mkdir(e.folder, 0o700)); err != nil {
		return err
	}
	return atomicfile.Write(e.path(), func(w io.Writer) error {
		if err := write(ctx, w, e.folder, e.text, e.tokenizer); err != nil {
			return err
		}
		now, err := e.text.Fingerprint()
		if err == nil && now != e.fingerprint {
			return fmt.Errorf("%s changed while it was being read", e.text.Name)
		}
		return err
	})
}
