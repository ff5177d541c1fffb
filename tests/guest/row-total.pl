#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0-only
# Prints the total weight of a recording's rows, from the format's description alone.
use strict;
use warnings;

my ($ROWS, $WEIGHT) = (9, 2);
open my $file, '<:raw', $ARGV[0] or die "$ARGV[0]: $!";
my $data = do { local $/; <$file> };
my $total = 0;

for (my $at = 12; $at < length $data;) {
	my ($type, $size) = unpack "\@$at V V", $data;

	if ($type == $ROWS) {
		my ($fields, @values) = map {
			my ($value, $shift) = (0, -7);
			$value |= ($_ & 0x7f) << ($shift += 7) for unpack 'C*';
			$value;
		} substr($data, $at + 12, $size) =~ /[\x80-\xff]*[\x00-\x7f]/g;
		$total += $values[$_ * $fields + $WEIGHT] for 0 .. @values / $fields - 1;
	}
	$at += 12 + $size;
}
print "$total\n";
