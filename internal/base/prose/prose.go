// Package prose writes numbers, counts and tables for people to read.
package prose

import "strconv"

// Number writes n with thousands separators.
func Number[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count writes a number and a noun whose plural takes an s.
func Count(n int, noun string) string { return Number(n) + " " + plural(n, noun) }

// PlainCount is [Count] without separators, as line numbers are written.
func PlainCount(n int, noun string) string { return strconv.Itoa(n) + " " + plural(n, noun) }

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}
