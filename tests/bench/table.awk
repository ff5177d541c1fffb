# SPDX-License-Identifier: GPL-2.0-only
# Sets the rows of several kernels side by side. Each file is named for its kernel. A row that is
# indented belongs to the one above it. Any other line is passed on.
BEGIN { FS = "\t" }

FNR == 1 {
	kernel[++kernels] = FILENAME
	sub(/.*\//, "", kernel[kernels])
	width[kernels] = length(kernel[kernels])
}

NF != 5 { print; next }

{
	if ($1 !~ /^ /)
		above = $1
	if (!((above, $1) in number)) {
		number[above, $1] = ++rows
		what[rows] = $1
		unit[rows] = $3
	}
	row = number[above, $1]
	cell[row, kernels] = $2 ($4 ~ /^MISSED/ ? " (" $4 ")" : "") ($5 == "" ? "" : "; " $5)
	if (length(cell[row, kernels]) > width[kernels])
		width[kernels] = length(cell[row, kernels])
}

END {
	for (row = 0; row <= rows; row++) {
		printf "%-52s %-13s", what[row], unit[row]
		for (k = 1; k <= kernels; k++)
			printf "| %-" (k < kernels ? width[k] + 1 : "") "s", row ? cell[row, k] : kernel[k]
		print ""
	}
}
