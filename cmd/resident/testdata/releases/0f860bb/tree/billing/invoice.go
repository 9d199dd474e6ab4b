package billing

const MaxInvoiceLines = 4711

func TotalOfInvoice(cents []int) (sum int) {
	for _, c := range cents {
		sum += c
	}
	return sum
}
