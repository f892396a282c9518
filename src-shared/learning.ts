export interface LearningPath {
  title: string;
  about: string;
  /** Their ids, in the order in which to play them. */
  drills: string[];
}

export interface Skill {
  topic: string;
  /** `weak` lasts from a miss until the topic has been reviewed enough. */
  standing: 'untried' | 'weak' | 'practised' | 'strong';
  /** The highest level solved in it, or 0. */
  level: number;
  /** How many of its `drills` have been solved. */
  solved: number;
  drills: number;
  /** How many more drills until a weak topic comes round again. At 0 it is due. */
  dueIn: number | null;
  /** The drill with which to practise it. */
  next: string;
}

export interface Learning {
  paths: LearningPath[];
  skills: Skill[];
}

export interface Suggestion {
  drill: string;
  /** A few words on why it was chosen. */
  reason: string;
}
