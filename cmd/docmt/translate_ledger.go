package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"

	"docmt"
	"docmt/internal/atomicfile"
	"docmt/internal/ranks"
)

const ledgerName = ".docmt-translated.json"

// ledger remembers, in an output folder, what each of its files was translated from.
type ledger struct {
	// Files is keyed by the names in the folder.
	Files map[string]ledgerEntry `json:"files"`

	folder, settings string
	// planned holds the source digests of the files that are still to be written.
	planned map[string]string
	// changes holds the entries to store, and empty ones for those to forget. shared says that other
	// ranks store theirs too.
	changes map[string]ledgerEntry
	shared  bool
}

// ledgerEntry holds a digest of a source with the settings, and one of its translation as it was written.
type ledgerEntry struct {
	Source      string `json:"source"`
	Translation string `json:"translation"`
}

// describeSettings names all that decides a translation, but for its source.
func describeSettings(translator *docmt.Translator, format string, o docmt.TextOptions) string {
	return fmt.Sprintf("%s %s %q %t %q %t %+v %q %q\n",
		version(), translator.Signature(), format, o.Format == nil, o.Encoding, o.Overwrite, o.Search, o.DocumentIDs, o.Prefixes)
}

func openLedger(ctx context.Context, folder, settings string) *ledger {
	l := &ledger{folder: folder, settings: settings, planned: map[string]string{}, changes: map[string]ledgerEntry{}, shared: ranks.Of(ctx) != nil}
	if folder != "" && isFolder(folder) {
		if err := l.read(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			zerolog.Ctx(ctx).Warn().Msgf("every file is translated again, as %s cannot be read: %v", l.path(), err)
		}
	}
	return l
}

func hasLedger(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, ledgerName))
	return err == nil
}

func (l *ledger) read() error {
	stored, err := os.ReadFile(l.path())
	if l.Files = nil; err != nil {
		return err
	}
	return json.Unmarshal(stored, l)
}

func (l *ledger) path() string { return filepath.Join(l.folder, ledgerName) }

func (l *ledger) name(file fileTask) string {
	name, _ := filepath.Rel(l.folder, file.target) // which was joined to the folder
	return filepath.ToSlash(name)
}

// pending returns the files that need translating. It forgets them at once, so that the ledger is
// never wrong, however the run ends.
func (l *ledger) pending(ctx context.Context, files []fileTask, force bool) ([]fileTask, error) {
	var pending []fileTask
	unchanged := 0
	for _, file := range files {
		if !file.inFolder {
			pending = append(pending, file)
			continue
		}
		name, source := l.name(file), digest(l.settings, file.source)
		earlier, known := l.Files[name]
		_, err := os.Stat(file.target)
		switch mayStay := known && err == nil && !force; {
		case mayStay && earlier.Source == source:
			unchanged++
		case mayStay && earlier.Translation != digest("", file.target):
			zerolog.Ctx(ctx).Warn().Msgf("kept %s, which you have edited, though its source or the settings have changed; --force replaces it", file.target)
		default:
			if l.planned[name] = source; known {
				l.changes[name] = ledgerEntry{}
			}
			pending = append(pending, file)
		}
	}
	if unchanged > 0 {
		zerolog.Ctx(ctx).Info().Msgf("skipped %d of %d files, as their source and settings have not changed; --force translates them again", unchanged, len(files))
	}
	return pending, l.save()
}

// digest hashes settings and a file. It returns "" for one that cannot be read now and then again.
func digest(settings, path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	hash.Write([]byte(settings))
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// watch has each file's job record it once it is written.
func (l *ledger) watch(files []fileTask, jobs []docmt.Job) []docmt.Job {
	for i, file := range files {
		name, write := l.name(file), jobs[i].Write
		if source := l.planned[name]; source != "" {
			jobs[i].Write = func(fill func(io.Writer) error) error {
				err := write(fill)
				if err == nil {
					l.changes[name] = ledgerEntry{Source: source, Translation: digest("", file.target)}
				}
				return err
			}
		}
	}
	return jobs
}

func (l *ledger) save() error {
	if len(l.changes) == 0 {
		return nil
	}
	if l.shared {
		lock := flock.New(l.path() + ".lock")
		if err := lock.Lock(); err != nil {
			return err
		}
		defer lock.Close()
		_ = l.read() // what cannot be read is only translated again
	}
	if l.Files == nil {
		l.Files = map[string]ledgerEntry{}
	}
	maps.Copy(l.Files, l.changes)
	maps.DeleteFunc(l.Files, func(_ string, entry ledgerEntry) bool { return entry.Source == "" })
	clear(l.changes)
	return atomicfile.Write(l.path(), func(w io.Writer) error { return writeJSON(w, l) })
}
