import { totalOf, type Usage } from '#shared/inference.ts';
import { formatCount, formatNumber } from '../format.ts';

export const formatTokens = (usage: Usage): string =>
  `${usage.estimated ? 'about ' : ''}${formatCount(totalOf(usage), 'token')}`;

export const formatUsage = (usage: Usage): string =>
  `${formatTokens(usage)}: ${formatNumber(usage.promptTokens)} in, ${formatNumber(usage.completionTokens)} out`;
