package subword

// heap is a priority queue. container/heap would allocate for each item.
type heap[T interface{ Before(T) bool }] []T

func (h *heap[T]) push(item T) {
	*h = append(*h, item)
	items, at := *h, len(*h)-1
	for at > 0 && item.Before(items[(at-1)/2]) {
		items[at] = items[(at-1)/2]
		at = (at - 1) / 2
	}
	items[at] = item
}

// pop removes the item that comes before all others.
func (h *heap[T]) pop() T {
	items, size := *h, len(*h)-1
	first, last := items[0], items[size]
	at := 0
	for child := 1; child < size; child = 2*at + 1 {
		if child+1 < size && items[child+1].Before(items[child]) {
			child++
		}
		if !items[child].Before(last) {
			break
		}
		items[at], at = items[child], child
	}
	items[at] = last
	*h = items[:size]
	return first
}
