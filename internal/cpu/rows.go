package cpu

import "docmt/internal/graph"

func (d *Device) embed(op graph.Embed, in, out []graph.Tensor) {
	table, ids, result := in[0], ints(in[1]), view(out[0])
	addend := d.orZeros(view(in[2]), result.width)
	lookUp := func(id int, row []float32) { copy(row, view(table).row(id)) }
	if table.Type != graph.Float32 {
		lookUp = viewPacked(table.Type, bytesOf(table), table.Rows, table.Width).unpackRow
	}
	d.pool.eachRow(result.rows, result.width, func(_ *worker, i int) {
		row := result.row(i)
		lookUp(int(ids[i]), row)
		d.kernels.Combine(row, row, addend.row(i), op.Scale, 1, 0)
	})
}

func (d *Device) embedGrad(op graph.EmbedGrad, in, out []graph.Tensor) {
	grad, table := view(in[2]), view(out[0])
	frozen := in[0].Rows - table.rows
	for i, id := range ints(in[1]) {
		if int(id) >= frozen {
			sums := table.row(int(id) - frozen)
			d.kernels.Combine(sums, sums, grad.row(i), 1, op.Scale, 0)
		}
	}
}

func (d *Device) store(in, out []graph.Tensor) {
	rows, slots, state := view(in[0]), ints(in[1]), view(out[0])
	d.pool.eachRow(rows.rows, rows.width, func(_ *worker, i int) { copy(state.row(int(slots[i])), rows.row(i)) })
}

func narrow(x, out matrix) {
	for i := range out.rows {
		copy(out.row(i), x.row(i))
	}
}
