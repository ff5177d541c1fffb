// SPDX-License-Identifier: GPL-2.0-only
import js from '@eslint/js';
import globals from 'globals';

export default [
	{ ignores: ['build/'] },
	{ files: ['scripts/bench-page', 'scripts/screenshot'] },
	js.configs.recommended,
	{
		rules: {
			'eqeqeq': 'error',
			'max-len': ['error', { code: 100, tabWidth: 8 }],
			'no-var': 'error',
			'prefer-const': 'error',
			'semi': 'error',
		},
	},
	{
		// Tests run in node, and hand functions to the browser.
		ignores: ['userspace/viewer/'],
		languageOptions: { globals: { ...globals.node, ...globals.browser } },
	},
	{
		// These scripts share one scope, in which tsc finds undefined names.
		files: ['userspace/viewer/*.js'],
		languageOptions: { sourceType: 'script' },
		rules: {
			'no-undef': 'off',
			'no-unused-vars': ['error', { vars: 'local' }],
			'strict': ['error', 'global'],
			// Names in a recording are untrusted, so nothing may be parsed as markup.
			'no-restricted-properties': ['error', { property: 'innerHTML' },
				{ property: 'outerHTML' }, { property: 'insertAdjacentHTML' }],
		},
	},
];
