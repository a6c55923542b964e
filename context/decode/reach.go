package decode

// Reach returns the number of earlier sentences that the system reads, on either side.
func (s *System) Reach() int { return s.reach }
