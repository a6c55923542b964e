package roundtrip

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"

	"docmt/context/system"
	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/internal/atomicfile"
)

const (
	// shardSentences bounds memory, and the work that a kill can lose.
	shardSentences = 2048
	// longestSentence is in characters. A longer one would not fit in a window with three others.
	longestSentence = 400
	lockPoll        = 200 * time.Millisecond
)

// Job describes round trips to make.
type Job struct {
	Settings
	Text []*dataset.Corpus
	// Forward translates from Language into Via, and Backward back.
	Forward, Backward system.System
}

// Make fills dir with the round trips that it lacks, and opens them. Each shard appears whole or
// not at all, so Make resumes after a kill. Several processes that make the same round trips in
// one folder share the work.
func Make(ctx context.Context, dir string, job Job) (*Store, error) {
	wanted := origin{Settings: job.Settings, Forward: job.Forward.Signature(), Backward: job.Backward.Signature()}
	for _, text := range job.Text {
		fingerprint, err := text.Fingerprint()
		if err != nil {
			return nil, err
		}
		wanted.Text += fingerprint[:16]
	}
	m, err := claim(dir, wanted)
	if err != nil {
		return nil, err
	}
	if m.Shards == 0 {
		if err := (&maker{Job: job, dir: dir, manifest: m}).run(ctx); err != nil {
			return nil, err
		}
	}
	return Open(dir)
}

type maker struct {
	Job
	dir      string
	manifest manifest
	// passedOver says that another process held some shard, and patient that such a one is waited for.
	passedOver, patient bool
}

func (m *maker) run(ctx context.Context) error {
	started := time.Now()
	shards, err := m.makeShards(ctx)
	if err == nil && m.passedOver { // whoever held them may have been killed
		m.patient = true
		shards, err = m.makeShards(ctx)
	}
	if err != nil {
		return err
	}
	if shards == 0 {
		return fmt.Errorf("the text has no sentence of at most %d characters", longestSentence)
	}
	m.manifest.Shards = shards
	m.removeLeftovers(started)
	return m.manifest.write(m.dir)
}

// removeLeftovers removes the writes that a kill cut short. A newer one may be another process's.
func (m *maker) removeLeftovers(before time.Time) {
	entries, _ := os.ReadDir(m.dir)
	for _, entry := range entries {
		name := entry.Name()
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) && strings.HasPrefix(name, ".docmt-") {
			_ = os.Remove(filepath.Join(m.dir, name)) // readers pass over hidden files anyway
		}
	}
}

// makeShards cuts the text into shards, always at the same places, and returns their number.
func (m *maker) makeShards(ctx context.Context) (shards int, err error) {
	var shard []Sentence
	documents := 0
	add := func(d corpus.Document) error {
		for _, run := range d.Runs(func(i int) bool { return fits(d.Source[i]) }) {
			documents++
			for _, text := range run.Source {
				if len(shard) == shardSentences {
					if err := m.makeShard(ctx, shards, shard); err != nil {
						return err
					}
					shards, shard = shards+1, nil
				}
				shard = append(shard, Sentence{Document: documents, Text: text})
			}
		}
		return nil
	}
	for _, text := range m.Text {
		if _, err := text.Read(ctx, add); err != nil {
			return 0, err
		}
	}
	if len(shard) == 0 {
		return 0, nil
	}
	return shards + 1, m.makeShard(ctx, shards, shard)
}

func fits(sentence string) bool {
	return !corpus.IsBlank(sentence) && utf8.RuneCountInString(sentence) <= longestSentence
}

func (m *maker) makeShard(ctx context.Context, number int, sentences []Sentence) (err error) {
	path := m.manifest.shardPath(m.dir, number)
	if exists(path) {
		return nil
	}
	lock := flock.New(filepath.Join(m.dir, "."+filepath.Base(path)+".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked && m.patient {
		locked, err = lock.TryLockContext(ctx, lockPoll)
	}
	if err != nil || !locked {
		m.passedOver = true
		return err
	}
	defer func() {
		if err = errors.Join(err, lock.Close()); err == nil {
			_ = os.Remove(lock.Path()) // the shard is there, so nobody needs the lock again
		}
	}()
	if exists(path) {
		return nil
	}
	if number%max(m.Every, 1) == 0 {
		if err := m.translate(ctx, sentences); err != nil {
			return err
		}
		zerolog.Ctx(ctx).Info().Msgf("round trips up to sentence %d", number*shardSentences+len(sentences))
	}
	return writeShard(path, sentences)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// translate fills in the sentences' translations. One that loops leaves its sentence without.
func (m *maker) translate(ctx context.Context, sentences []Sentence) error {
	there := make([]system.Passage, len(sentences))
	for i, s := range sentences {
		there[i].Source = []string{s.Text}
	}
	translations, err := m.Forward.Translate(ctx, there, system.Search{Beam: 1})
	if err != nil {
		return err
	}
	back := make([]system.Passage, len(sentences))
	for i, translation := range translations {
		if best := translation[0][0]; isSound(best) {
			sentences[i].Translation, back[i].Source = best.Text, []string{best.Text}
		}
	}
	samples, err := m.Backward.Translate(ctx, back, system.Search{NBest: m.Samples, Temperature: m.Temperature, Seed: m.Seed})
	if err != nil {
		return err
	}
	for i, passage := range samples {
		for _, translation := range passage {
			for _, sample := range translation {
				if isSound(sample) {
					sentences[i].RoundTrips = append(sentences[i].RoundTrips, sample.Text)
				}
			}
		}
	}
	return nil
}

func isSound(h system.Hypothesis) bool { return !h.Unfinished && fits(h.Text) }

func writeShard(path string, sentences []Sentence) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		for _, s := range sentences {
			if err := encoder.Encode(s); err != nil {
				return err
			}
		}
		return nil
	})
}
