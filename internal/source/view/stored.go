package view

// ToUTF8 converts content as git does for the attribute working-tree-encoding.
func ToUTF8(data []byte, encoding string) []byte {
	if text, _, ok := decode(data, encoding, fileName{}); ok {
		return []byte(text)
	}
	return data
}
