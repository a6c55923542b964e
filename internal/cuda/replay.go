//go:build gpu

package cuda

import (
	"cmp"
	"hash/maphash"
	"slices"
	"unsafe"
)

const (
	// Recording costs as much as issuing the commands several times, so a list must first come back.
	recordAfter = 3
	// A list of fewer commands gains nothing.
	fewestToRecord = 8
	maxRecordings  = 512

	captureThreadLocal = 1 // CU_STREAM_CAPTURE_MODE_THREAD_LOCAL
)

// recording is what is known of one list of commands.
type recording struct {
	seen       int
	commands   []command
	executable handle
}

var hashSeed = maphash.MakeSeed()

// start hands commands to the stream, as one CUDA graph if it has had the same often enough.
// Commands hold every address and size, and what changes from step to step is data in buffers.
func (d *Device) start(commands []command) error {
	if len(commands) < fewestToRecord || !d.uses(fastGraphs) {
		return d.issue(commands)
	}
	r := d.recordingOf(commands)
	if r.seen++; r.seen == recordAfter {
		// A list that cannot be recorded still runs, and any real fault then shows.
		_ = d.gpu.doAlone(func() error { return d.record(r, commands) })
	}
	if r.executable == 0 || !slices.Equal(r.commands, commands) {
		return d.issue(commands)
	}
	return d.gpu.driver.check(d.gpu.driver.graphLaunch(r.executable, unsafe.Pointer(d.stream.C())))
}

func (d *Device) recordingOf(commands []command) *recording {
	var key uint64
	for i := range commands {
		key = 31*key + maphash.Comparable(hashSeed, commands[i])
	}
	if d.recordings[key] == nil {
		if len(d.recordings) >= maxRecordings {
			d.forgetRecordings()
		}
		d.recordings[key] = &recording{}
	}
	return d.recordings[key]
}

func (d *Device) record(r *recording, commands []command) error {
	driver, stream := &d.gpu.driver, unsafe.Pointer(d.stream.C())
	if err := driver.check(driver.streamBeginCapture(stream, captureThreadLocal)); err != nil {
		return err
	}
	var captured, executable handle
	err := cmp.Or(d.issue(commands), driver.check(driver.streamEndCapture(stream, &captured)))
	if captured != 0 {
		defer driver.graphDestroy(captured)
	}
	if err != nil {
		return err
	}
	if err := driver.check(driver.graphInstantiate(&executable, captured, 0)); err != nil {
		return err
	}
	r.commands, r.executable = slices.Clone(commands), executable
	return nil
}

// forgetRecordings needs the context. The driver lets a graph that is running finish first.
func (d *Device) forgetRecordings() {
	for _, r := range d.recordings {
		if r.executable != 0 {
			d.gpu.driver.graphExecDestroy(r.executable)
		}
	}
	clear(d.recordings)
}
