//go:build gpu

package cuda

import (
	"fmt"

	"gorgonia.org/cu"
)

// command is one piece of work for the stream: a kernel, a product or, with neither, the zeroing of
// memory. Equal commands do the same, which is what makes replaying them safe.
type command struct {
	kernel *kernel
	plan   *plan
	grid   grid
	count  int
	args   [maxArgs]uint64
}

// maxArgs is that of the kernel with the most.
const maxArgs = 19

func (c *command) String() string {
	switch {
	case c.kernel != nil:
		return "the kernel " + c.kernel.name
	case c.plan != nil:
		return fmt.Sprintf("the product %+v", c.plan.problem)
	}
	return "zeroing memory"
}

func (d *Device) enqueue(c *command) {
	if d.refused != nil || d.failed != nil {
		return
	}
	d.queue = append(d.queue, *c)
	if !d.uses(fastQueue) && d.Finish() != nil {
		d.failed = fmt.Errorf("%w, in %s", d.failed, c.String())
	}
}

// Finish waits for the queued ops.
func (d *Device) Finish() error {
	d.wait()
	return d.failed
}

func (d *Device) wait() { d.afterQueue(d.stream.Synchronize) }

// afterQueue starts the queued commands, and then makes a call whose work the stream does after them.
func (d *Device) afterQueue(call func() error) {
	if d.failed != nil {
		return
	}
	err := d.gpu.do(func() error {
		if err := d.start(d.queue); err != nil {
			return err
		}
		return call()
	})
	if d.queue = d.queue[:0]; err != nil {
		d.failed = fmt.Errorf("the %s failed: %w", d.gpu.name, err)
	}
}

// issue hands commands to the stream one by one.
func (d *Device) issue(commands []command) error {
	for i := range commands {
		if err := d.issueOne(&commands[i]); err != nil {
			return fmt.Errorf("%v: %w", &commands[i], err)
		}
	}
	return nil
}

func (d *Device) issueOne(c *command) error {
	address := func(i int) cu.DevicePtr { return cu.DevicePtr(c.args[i]) }
	switch {
	case c.kernel != nil:
		return c.kernel.launch(c.grid, c.args[:c.count], d.stream)
	case c.plan != nil:
		return d.gpu.blas.run(c.plan, address(0), address(1), address(2), address(3), address(4), address(5), d.stream)
	}
	return cu.MemsetD8Async(address(0), 0, int64(c.count), d.stream)
}
