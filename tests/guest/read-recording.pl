#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0-only
# read-recording.pl weight|rows|events|addresses FILE
# A reader written from the format's description alone, which also runs where kprof does not.
#   rows    FUNCTION WEIGHT COUNT MAX TASK WAKER
#   events  NS enter|leave|lost CONTEXT CPU FUNCTION SITE TASK TID VALUE
#   addresses  fails if a number is as large as one of the kernel
use strict;
use warnings;

my ($STRINGS, $FUNCTIONS, $FRAMES, $TASKS, $ROWS, $EVENTS) = (2, 5, 6, 8, 9, 12);
my ($what, $path) = @ARGV;
open my $file, '<:raw', $path or die "$path: $!";
my $data = do { local $/; <$file> };
my (@strings, @tables) = ('');

sub number {
	my ($value, $shift) = (0, -7);
	$value |= ($_ & 0x7f) << ($shift += 7) for unpack 'C*', shift;
	return $value;
}

sub function {
	my $frame = shift or return '-';
	return $strings[ $tables[$FUNCTIONS][ $tables[$FRAMES][ $frame - 1 ][0] - 1 ][1] ];
}

sub task {
	my $task = shift or return ('-', 0);
	return ($strings[ $tables[$TASKS][ $task - 1 ][0] ], $tables[$TASKS][ $task - 1 ][2]);
}

for (my $at = 12; $at < length $data;) {
	my ($type, $size) = unpack "\@$at V V", $data;
	my $payload = substr $data, $at + 12, $size;
	my $time = 0;

	$at += 12 + $size;
	if ($type == $STRINGS) {
		push @strings, substr $payload, 0, number($1), '' while $payload =~ s/^([\x80-\xff]*.)//s;
		next;
	}
	my ($fields, @values) = map { number($_) } $payload =~ /[\x80-\xff]*./gs;
	die "an address in table $type\n" if $what eq 'addresses' && grep { $_ >> 63 } @values;
	while (my @record = splice @values, 0, $fields // 1) {
		$record[1] = $time += $record[1] & 1 ? -($record[1] + 1) / 2 : $record[1] / 2
			if $type == $EVENTS;
		push @{ $tables[$type] }, \@record;
	}
}

if ($what eq 'weight') {
	my $total = 0;
	$total += $_->[2] for @{ $tables[$ROWS] };
	print "$total\n";
}
for (@{ $what eq 'rows' && $tables[$ROWS] || [] }) {
	print join(' ', function($_->[1]), @$_[ 2 .. 4 ], (task($_->[6]))[0], (task($_->[8]))[0]), "\n";
}
for (sort { $a->[1] <=> $b->[1] } @{ $what eq 'events' && $tables[$EVENTS] || [] }) {
	print join(' ', $_->[1], qw(enter leave lost)[ $_->[0] & 3 ], $_->[0] >> 2 & 3, $_->[0] >> 4,
		function($_->[2]), function($_->[3]), task($_->[4]), $_->[5] // 0), "\n";
}
