package view

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/wordset"
)

var (
	vendorFolders = wordset.Of(`vendor _vendor vendored _vendored node_modules bower_components jspm_packages
		third_party third-party thirdparty 3rdparty 3rd_party 3rd-party site-packages`)
	// A project may also use these for its own code about sellers or outside services.
	ambiguousFolders = wordset.Of(`vendor third_party third-party thirdparty`)

	// sourceRoots are folders anywhere below which "vendor" is more likely a seller
	// than a copy: app/models/vendor, src/main/java/com/shop/vendor.
	sourceRoots = wordset.Of(`app java kotlin controllers models views components pages routes features`)
	// layers are folders whose subfolders are an application's subjects. Further down
	// a copy is likely again, as in services/billing/vendor, unless they are in src.
	layers = wordset.Of(`modules services service domain domains entities controllers controller models model views pages
		routes features handlers repositories screens store stores integrations adapters providers clients
		infrastructure application areas apps api graphql resolvers schemas dto dtos hooks usecases`)
	// Below these, what a page loads is copied in.
	assetFolders = wordset.Of(`assets static _static public www wwwroot webroot`)
)

// IsVendored reports whether a path's folders say that it is a copy of another project's file.
func IsVendored(path string) bool { return nameOf(path).isVendored() }

func (n fileName) isVendored() bool {
	for i, folder := range n.folders {
		if vendorFolders.Has(folder) && !isOwn(n.folders[:i], folder, n.folders[i+1:]) {
			return true
		}
	}
	return false
}

// isOwn reports whether a folder with a vendor's name, between those above and below it, is the project's own.
func isOwn(above []string, folder string, below []string) bool {
	if !ambiguousFolders.Has(folder) || len(above) == 0 || len(below) > 0 && isPackageSource(below[0]) {
		return false
	}
	for i, name := range slices.Backward(above) {
		last := name[strings.LastIndexByte(name, '.')+1:] // .NET writes Shop.Services
		switch {
		case assetFolders.Has(name):
			return false
		case sourceRoots.Has(name) && folder == "vendor":
			return true
		case name == "java", name == "kotlin":
			return true
		case layers.Has(last) && (i == len(above)-1 || i > 0 && above[i-1] == "src"):
			return true
		}
	}
	return false
}

// isPackageSource recognises what Go, Composer and Bundler put into a vendor folder.
func isPackageSource(folder string) bool {
	return folder == "composer" || folder == "bundle" || slices.Contains([]string{".com", ".org", ".io", ".in", ".dev", ".net"}, path.Ext(folder))
}
