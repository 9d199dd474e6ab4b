package walk

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkList gives each time also as a multiple of "git status" on the same
// tree: 5,000 tracked files in 555 folders, a few of them changed or ignored.
func BenchmarkList(b *testing.B) {
	tr := newTree(b, ".gitignore=*.o\n/out/\n**/tmp\n")
	for i := range 5000 {
		tr.write(fmt.Sprintf("a%d/b%d/c%d/file%d.go=", i/1000, i/100%10, i/10%10, i))
	}
	tr.commit()
	tr.write("a0/new.go", "a1/b1/c1/file1110.go=edited", "a2/x.o", "out/x")
	time.Sleep(coarseSettle) // Git, too, distrusts the times of new files.
	tr.git("status")

	warm := tr.open()
	for name, root := range map[string]func() *Root{"cold": tr.open, "warm": func() *Root { return warm }} {
		b.Run(name, func(b *testing.B) {
			var git time.Duration
			for b.Loop() {
				entries, err := root().List(b.Context(), ".")
				if len(entries) != 5002 {
					b.Fatal(len(entries), err)
				}
				b.StopTimer()
				start := time.Now()
				tr.git("status", "--porcelain")
				git += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(git), "of-git-status")
		})
	}
}
