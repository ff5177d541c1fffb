# SPDX-License-Identifier: GPL-2.0-only
# Sets the rows of several kernels side by side. Each file is named for its kernel, and has the
# same rows in the same order. Any other line is passed on.
BEGIN { FS = "\t" }

FNR == 1 {
	kernel[++kernels] = FILENAME
	sub(/.*\//, "", kernel[kernels])
	row = 0
}

NF != 5 { print; next }

{
	what[++row] = $1
	unit[row] = $3
	cell[row, kernels] = $2 ($4 ~ /^MISSED/ ? " (" $4 ")" : "") ($5 == "" ? "" : "; " $5)
	if (length(cell[row, kernels]) > width[kernels])
		width[kernels] = length(cell[row, kernels])
	if (row > rows)
		rows = row
}

END {
	for (row = 0; row <= rows; row++) {
		printf "%-52s %-13s", what[row], unit[row]
		for (k = 1; k <= kernels; k++)
			printf "| %-" (k < kernels ? width[k] + 1 : "") "s", row ? cell[row, k] : kernel[k]
		print ""
	}
}
