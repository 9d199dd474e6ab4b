package worker

import "time"

const (
	// memoryPerByte is enough for the densest of code, a table of single digits.
	memoryPerByte = 256
	// baseMemory lets a small file recover from many errors.
	baseMemory = 16 << 20
	// maxMemory bounds one tree, and poolMemory all trees being built at once.
	// With the processes around them that stays under a gigabyte.
	maxMemory  = 512 << 20
	poolMemory = 640 << 20
	// maxText bounds what a child needs beside the tree. Only generated files
	// come near it.
	maxText = 8 << 20

	// Parsing takes about 0.15 µs a byte, and ten times that in dense tables. The
	// limit is on processor time, so a busy machine does not bring it nearer.
	timePerByte = 4 * time.Microsecond
	baseTime    = 2 * time.Second

	// frozenAfter is for a child that neither answers nor runs, such as one that
	// was stopped. It is far beyond what load can explain.
	frozenAfter = 5 * time.Minute
	// idleAfter keeps children through one scan and frees them between questions.
	// Starting one costs milliseconds.
	idleAfter = 10 * time.Second
)

func memoryLimit(size int) int {
	return int(min(baseMemory+int64(size)*memoryPerByte, maxMemory))
}

func timeLimit(size int) time.Duration {
	return baseTime + time.Duration(size)*timePerByte
}
