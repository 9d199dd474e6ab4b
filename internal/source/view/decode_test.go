package view

import (
	"strings"
	"testing"
)

func TestOnlyADeclaredEncodingIsDecoded(t *testing.T) {
	for _, c := range []struct{ declared, data, text, altered string }{
		{"GBK", "\xb6\xa9\xb5\xa5", "订单", "decoded from GBK"},
		{"CP936", "\xb6\xa9\xb5\xa5", "订单", "decoded from CP936"},
		{"Shift-JIS", "\x92\x8d\x95\xb6", "注文", "decoded from Shift-JIS"},
		{"cp932", "\x92\x8d\x95\xb6", "注文", "decoded from cp932"},
		{"windows-1251", "\xe4\xe0", "да", "decoded from windows-1251"},
		{"UTF-16LE", "a\x00b\x00", "ab", "decoded from UTF-16LE"},
		{"UTF-32", "\xff\xfe\x00\x00a\x00\x00\x00", "a", "decoded from UTF-32"},
		{"GBK", "plain", "plain", ""},
		{"GBK", "\ufeff订单", "订单", "byte-order mark"},
		{"GBK", "a\xff", "a\ufffd", "decoded from GBK, not valid in that encoding"},
		{"", "\xe4\xe0", "\ufffd", "not valid UTF-8"},
		{"utf-8", "\xe4\xe0", "\ufffd", "not valid UTF-8"},
		{"klingon", "\xe4\xe0", "\ufffd", "not valid UTF-8, unknown encoding attribute"},
	} {
		v := Of(Input{Path: "a.c", Data: []byte(c.data), Encoding: c.declared})
		if v.Text != c.text || strings.Join(v.Altered, ", ") != c.altered || v.Undecoded() != strings.Contains(c.text, "\ufffd") {
			t.Errorf("%q as %s: got %+v", c.data, c.declared, v)
		}
	}
}

func TestAPointerIsNotItsFile(t *testing.T) {
	const lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
	for text, want := range map[string]string{
		lfs: Pointer, strings.ReplaceAll(lfs, "\n", "\r\n"): Pointer, "/annex/objects/SHA256E-s9--4d7a.py\n": Pointer,
		"# A pointer looks like this:\n" + lfs: "",
	} {
		if v := Of(Input{Path: "big.py", Data: []byte(text), Named: true}); v.Skip != want || v.Readable != (want == "") {
			t.Errorf("%q: got %+v", text, v)
		}
	}
}

func TestAVendorFolderMayBeTheProjectsOwn(t *testing.T) {
	for want, paths := range map[bool]string{
		false: `src/modules/vendor/a.ts Services/ThirdParty/A.cs Shop.Services/ThirdParty/A.cs src/modules/billing/vendor/a.ts
			internal/domain/vendor/a.go src/api/third-party/a.ts src/main/java/shop/thirdparty/A.java app/models/vendor/a.rb`,
		true: `vendor/a.go src/vendor/a.js src/third_party/zlib/a.c Source/ThirdParty/a.h services/billing/vendor/x/a.go
			api/vendor/github.com/x/a.go modules/core/3rdparty/a.c src/modules/node_modules/a.js src/modules/static/vendor/a.js`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if IsVendored(path) != want {
				t.Errorf("%s: want %t", path, want)
			}
		}
	}
}
