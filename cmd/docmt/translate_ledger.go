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
	// Files holds a digest of the source and the settings for each name in the folder.
	Files map[string]string `json:"files"`

	folder, settings string
	// planned holds the digests of the files that are still to be written.
	planned map[string]string
	// changes holds the digests to store, and "" for those to forget. shared says that other
	// ranks store theirs too.
	changes map[string]string
	shared  bool
}

// describeSettings names all that decides a translation, but for its source.
func describeSettings(translator *docmt.Translator, format string, o docmt.TextOptions) string {
	return fmt.Sprintf("%s %s %q %t %q %t %+v %q %q\n",
		version(), translator.Signature(), format, o.Format == nil, o.Encoding, o.Overwrite, o.Search, o.DocumentIDs, o.Prefixes)
}

func openLedger(ctx context.Context, folder, settings string) *ledger {
	l := &ledger{folder: folder, settings: settings, planned: map[string]string{}, changes: map[string]string{}, shared: ranks.Of(ctx) != nil}
	if folder != "" && isFolder(folder) {
		if err := l.read(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			zerolog.Ctx(ctx).Warn().Msgf("every file is translated again, as %s cannot be read: %v", l.path(), err)
		}
	}
	return l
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
	for _, file := range files {
		if file.inFolder {
			name, digest := l.name(file), l.digest(file.source)
			earlier, known := l.Files[name]
			if _, err := os.Stat(file.target); err == nil && known && earlier == digest && !force {
				continue
			}
			if l.planned[name] = digest; known {
				l.changes[name] = ""
			}
		}
		pending = append(pending, file)
	}
	if skipped := len(files) - len(pending); skipped > 0 {
		zerolog.Ctx(ctx).Info().Msgf("skipped %d of %d files, as their source and settings have not changed; --force translates them again", skipped, len(files))
	}
	return pending, l.save()
}

// digest returns "" for a source that cannot be read now and then again.
func (l *ledger) digest(source string) string {
	if info, err := os.Stat(source); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(source)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	hash.Write([]byte(l.settings))
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// watch has each file's job record it once it is written.
func (l *ledger) watch(files []fileTask, jobs []docmt.Job) []docmt.Job {
	for i, file := range files {
		name, write := l.name(file), jobs[i].Write
		if digest := l.planned[name]; digest != "" {
			jobs[i].Write = func(fill func(io.Writer) error) error {
				err := write(fill)
				if err == nil {
					l.changes[name] = digest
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
		l.Files = map[string]string{}
	}
	maps.Copy(l.Files, l.changes)
	maps.DeleteFunc(l.Files, func(_, digest string) bool { return digest == "" })
	clear(l.changes)
	return atomicfile.Write(l.path(), func(w io.Writer) error { return writeJSON(w, l) })
}
