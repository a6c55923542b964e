package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"docmt/models/tensorfile"
)

// The files of a run. Its model lies beside workFolder, which only training needs.
const (
	workFolder = "training"
	stateFile  = "state.safetensors"
	logFile    = "log.jsonl"
	curvesFile = "curves.png"

	stateKey     = "docmt.training"
	stateVersion = 1
)

// Identity holds, by name, everything that must stay the same for a run to resume.
type Identity map[string]string

// Progress is a point in a run.
type Progress struct {
	Step  int     `json:"step"`
	Epoch float64 `json:"epoch"`
}

// state is stored in one file with the weights and the optimiser, so that they always agree.
type state struct {
	Version  int      `json:"version"`
	Identity Identity `json:"identity"`
	Progress
	Position json.RawMessage `json:"position"`
	// Seconds is the time that the steps have taken.
	Seconds float64 `json:"seconds"`
	// LogBytes is the length of the log, which is cut back to it on resuming.
	LogBytes int64   `json:"log_bytes"`
	History  history `json:"checkpoints"`
	// ScoredOn is the Job.ValidationKey that History's scores belong to.
	ScoredOn string `json:"scored_on"`
}

// Folder is where a run keeps its model and its state. One process has it at a time.
type Folder struct {
	Dir   string
	lock  *flock.Flock
	state state
}

// OpenFolder claims dir, which must be missing, empty, or the folder of a run with that identity.
func OpenFolder(dir string, identity Identity) (*Folder, error) {
	f := newFolder(dir, identity)
	if f.holdsOtherFiles() {
		return nil, fmt.Errorf("%s holds files, and no training run to resume: choose an empty folder", dir)
	}
	if err := os.MkdirAll(f.Path(), 0o777); err != nil {
		return nil, err
	}
	switch locked, err := f.lock.TryLock(); {
	case err != nil:
		return nil, err
	case !locked:
		return nil, fmt.Errorf("another process is training in %s", dir)
	}
	if err := f.readState(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// WatchFolder reads the state of a run whose folder another rank has claimed.
func WatchFolder(dir string, identity Identity) (*Folder, error) {
	f := newFolder(dir, identity)
	return f, f.readState()
}

func newFolder(dir string, identity Identity) *Folder {
	f := &Folder{Dir: dir, state: state{Version: stateVersion, Identity: identity}}
	f.lock = flock.New(f.Path("lock"))
	return f
}

// holdsOtherFiles relies on the order of a run's writes: the lock comes first, and a state
// before any model.
func (f *Folder) holdsOtherFiles() bool {
	outer, _ := os.ReadDir(f.Dir)
	inner, _ := os.ReadDir(f.Path())
	beside := slices.ContainsFunc(outer, func(e fs.DirEntry) bool { return e.Name() != workFolder })
	return !exists(f.Path(stateFile)) && (beside || len(inner) > 0 && !exists(f.lock.Path()))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Path names a file among those that only training needs.
func (f *Folder) Path(names ...string) string {
	return filepath.Join(f.Dir, workFolder, filepath.Join(names...))
}

// Resumed reports whether the folder holds steps already taken.
func (f *Folder) Resumed() bool { return f.state.Step > 0 }

// Close lets other processes have the folder.
func (f *Folder) Close() error { return f.lock.Unlock() }

func (f *Folder) readState() error {
	path := f.Path(stateFile)
	file, err := tensorfile.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	var saved state
	if err := json.Unmarshal([]byte(file.Metadata[stateKey]), &saved); err != nil || saved.Version != stateVersion {
		return fmt.Errorf("%s is not a training state that this version of docmt reads", path)
	}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(f.state.Identity)) {
		if saved.Identity[name] != f.state.Identity[name] {
			changed = append(changed, name)
		}
	}
	if changed != nil {
		return fmt.Errorf("%s holds a run that differs in its %s: repeat that run's command to resume it, or choose another folder",
			f.Dir, strings.Join(changed, ", "))
	}
	f.state = saved
	return nil
}

func (f *Folder) writeState(tensors []named) error {
	encoded, err := json.Marshal(f.state)
	if err != nil {
		return err
	}
	return saveTensors(f.Path(stateFile), map[string]string{stateKey: string(encoded)}, tensors)
}

func (f *Folder) checkpointPaths(checkpoints ...Checkpoint) []string {
	var paths []string
	for _, c := range checkpoints {
		paths = append(paths, f.Path(fmt.Sprintf("step-%d.safetensors", c.Step)))
	}
	return paths
}

// prune removes the weights of all checkpoints but some, and the writes that a kill cut short.
func (f *Folder) prune(keep []Checkpoint) error {
	kept := f.checkpointPaths(keep...)
	for _, pattern := range []string{workFolder + "/step-*.safetensors", workFolder + "/.docmt-*.tmp", ".docmt-*.tmp"} {
		names, err := fs.Glob(os.DirFS(f.Dir), pattern)
		if err != nil {
			return err
		}
		for _, name := range names {
			if path := filepath.Join(f.Dir, name); !slices.Contains(kept, path) {
				if err := os.Remove(path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// stored returns those of checkpoints whose weights are still there.
func (f *Folder) stored(checkpoints history) history {
	return slices.DeleteFunc(slices.Clone(checkpoints), func(c Checkpoint) bool { return !exists(f.checkpointPaths(c)[0]) })
}
